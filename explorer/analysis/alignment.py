"""The stretches of a text at whose ends all tokenizers cut."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from explorer.core.tokenization import Tokenization
from explorer.support.text import Ints, Mask


class Alignment(NamedTuple):
    """Stretch `i` is the text `cuts[i]:cuts[i + 1]`."""

    cuts: Ints
    agreed: Mask
    """The stretches that every tokenizer keeps whole, in the same number of tokens."""

    def disputed(self) -> Ints:
        """The start and end of each run of stretches that are not agreed, in turn."""
        return self.cuts[np.flatnonzero(np.diff(self.agreed, prepend=True, append=True))]


def align(text: str, tokenizations: Sequence[Tokenization]) -> Alignment:
    """Folded whitespace can go to either side, so `the` agrees with `Ġthe`."""
    common = np.ones(len(text) + 1, bool)
    for cut in tokenizations:
        boundary = np.zeros_like(common)
        boundary[cut.partition.bounds] = True
        common &= boundary
    cuts = np.flatnonzero(common)

    def count_by_stretch(starts: Ints) -> Ints:
        return np.diff(starts.searchsorted(cuts[:-1]), append=len(starts))

    agreed = np.ones(len(cuts) - 1, bool)
    counts = [count_by_stretch(cut.starts[~cut.inserted]) for cut in tokenizations]
    for cut, count in zip(tokenizations, counts, strict=True):
        bounds, firsts, _ = cut.partition
        pieces = bounds[:-1][(np.diff(firsts) > 0) & (np.diff(bounds) > 0)]
        agreed &= (count == counts[0]) & (count_by_stretch(pieces) <= 1)
    return Alignment(cuts, agreed)
