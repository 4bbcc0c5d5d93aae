"""One text as one tokenizer cuts it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from explorer.core.display import TokenDrawable
from explorer.core.frames import Frame, kept_lengths
from explorer.core.placement import Placement, from_spans, joined
from explorer.core.segments import Partition, Role, Segment, fates, group_starts, partition
from explorer.core.vocabulary import Kind, Token, Vocabulary
from explorer.support.text import Ints, Mask, byte_offsets, covered, ints

if TYPE_CHECKING:
    import pandas as pd

Span = tuple[int, int]


@dataclass(frozen=True, eq=False, repr=False)
class Tokenization(TokenDrawable):
    """Columns with one entry an id. Spans are half-open, and neither end ever moves backwards.

    With a pair, `text` is the two texts joined, and the second begins at `pair_start`.
    """

    text: str
    ids: list[int]
    starts: Ints
    ends: Ints
    inserted: Mask
    vocabulary: Vocabulary
    discarded: Ints
    """Characters that the adapter saw the model lose, though they are whitespace or in a span."""
    truncated: tuple[Span, ...] = ()
    pair_start: int | None = None
    warnings: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.ids)

    def __repr__(self) -> str:
        return f"<Tokenization by {self.name}: {len(self):,} tokens, {len(self.text):,} characters>"

    @property
    def name(self) -> str:
        return self.vocabulary.name

    @cached_property
    def pieces(self) -> list[str]:
        return [token.piece for token in self.vocabulary.lookup(self.ids)]

    @cached_property
    def kinds(self) -> list[Kind]:
        return [token.kind for token in self.vocabulary.lookup(self.ids)]

    @cached_property
    def spans(self) -> list[Span]:
        """In code points. A token with part of a character covers all of it."""
        return _pairs(self.starts, self.ends)

    @cached_property
    def byte_spans(self) -> list[Span]:
        """In UTF-8 bytes. Tokens that split a character each get their own bytes of it."""
        return _pairs(*self.byte_bounds)

    @cached_property
    def substrings(self) -> list[str]:
        """Each token's text. A split character goes to its last token, so none is doubled."""
        ends = np.minimum(self.ends, np.append(self.starts[1:], len(self.text)))
        return [self.text[a:b] for a, b in zip(self.starts.tolist(), ends.tolist(), strict=True)]

    @cached_property
    def segments(self) -> list[Segment]:
        """A partition of the text, in which every token appears once."""
        return self.partition.segments(self.text)

    @cached_property
    def partition(self) -> Partition:
        """`segments` as arrays."""
        return partition(self)

    @cached_property
    def dropped(self) -> list[int]:
        """The positions of characters that no token stands for, folded whitespace aside."""
        return np.union1d(np.flatnonzero(fates(self) == Role.DROPPED), self.discarded).tolist()

    @cached_property
    def lost(self) -> Mask:
        """Which characters are dropped or lie under an unknown token."""
        unknown = self.is_kind("unknown")
        lost = covered(len(self.text), self.starts[unknown], self.ends[unknown])
        lost[self.dropped] = True
        return lost

    @cached_property
    def distinct(self) -> tuple[list[Token], Ints]:
        """The entries that occur, and for each token its index among them."""
        return self._entries, np.unique(self._id_array, return_inverse=True)[1]

    def per_token(self, measure: Callable[[Token], object], dtype: type = int) -> NDArray:
        """A column that depends on the entry alone, computed once an entry."""
        tokens, index = self.distinct
        return np.fromiter(map(measure, tokens), dtype, len(tokens))[index]

    def is_kind(self, kind: Kind) -> Mask:
        return np.isin(self._id_array, [token.id for token in self._entries if token.kind == kind])

    @cached_property
    def byte_bounds(self) -> tuple[Ints, Ints]:
        """`byte_spans` as arrays."""
        offsets = byte_offsets(self.text)
        starts, ends = offsets[self.starts], offsets[self.ends]
        partial = self.is_kind("byte") & (ends > starts)
        if not partial.any():
            return starts, ends
        # Deal out a group's bytes from its end: the first token may hold an added space.
        firsts = group_starts(self)
        counts = np.diff(firsts, append=len(self))
        first, last = np.repeat(firsts, counts), np.repeat(firsts + counts - 1, counts)
        sizes = self.per_token(lambda token: len(token.bytes))
        total = np.cumsum(sizes)
        own_ends = ends[last] - (total[last] - total)
        excess = starts[first] - (own_ends - sizes)[first]
        spaced = self.per_token(lambda token: token.bytes[:1] == b" ", bool)[first]
        exact = partial[first] | partial[last]
        exact &= (ends > starts)[first] & ((excess == 0) | ((excess == 1) & spaced))
        own_starts = np.maximum(own_ends - sizes, starts[first])
        return np.where(exact, own_starts, starts), np.where(exact, own_ends, ends)

    def excerpt(self, start: int, end: int) -> Tokenization:
        """The tokens of `text[start:end]`, with spans counted from `start` and kept inside it."""
        if (start, end) == (0, len(self.text)):
            return self
        first = self.ends.searchsorted(start, "right") if start else 0
        kept = slice(first, self.starts.searchsorted(end) if end < len(self.text) else None)
        return replace(
            self,
            text=self.text[start:end],
            ids=self.ids[kept],
            starts=self.starts[kept].clip(start, end) - start,
            ends=self.ends[kept].clip(start, end) - start,
            inserted=self.inserted[kept],
            discarded=self.discarded[(start <= self.discarded) & (self.discarded < end)] - start,
            truncated=tuple((max(0, a - start), max(0, b - start)) for a, b in self.truncated),
            pair_start=None,
        )

    def to_frame(self) -> pd.DataFrame:
        """A row a token."""
        import pandas as pd

        return pd.DataFrame(
            {
                "id": self._id_array,
                "piece": pd.array(self.pieces, "str"),
                "substring": pd.array(self.substrings, "str"),
                "start": self.starts,
                "end": self.ends,
                "byte_start": self.byte_bounds[0],
                "byte_end": self.byte_bounds[1],
                "bytes": [token.bytes for token in self.vocabulary.lookup(self.ids)],
                "kind": pd.array(self.kinds, "str"),
                "inserted": self.inserted,
            }
        )

    @cached_property
    def _id_array(self) -> Ints:
        return ints(self.ids)

    @cached_property
    def _entries(self) -> list[Token]:
        return self.vocabulary.lookup(np.unique(self._id_array).tolist())


def _pairs(starts: Ints, ends: Ints) -> list[Span]:
    if np.array_equal(starts[1:], ends[:-1]):  # Neighbours can then share their numbers.
        return list(pairwise(np.append(starts[:1], ends).tolist()))
    return list(zip(starts.tolist(), ends.tolist(), strict=True))


def assemble(
    vocabulary: Vocabulary,
    frame: Frame,
    texts: list[str],
    bodies: list[Placement],
    max_length: int | None = None,
    warnings: tuple[str, ...] = (),
) -> Tokenization:
    """Put the tokens of a text, or of a pair, in their frame."""
    kept = kept_lengths(frame, [len(body.ids) for body in bodies], max_length)
    whole, pair_start = "", None
    parts: list[Placement] = []
    truncated: list[Span] = []
    for part in frame:
        here = len(whole)
        if isinstance(part, int):
            parts.append(from_spans([part], [(here, here)]))
            continue
        which = int(part == "B")
        body = bodies[which].first(kept[which]).moved(here)
        whole += texts[which]
        pair_start = here if which else pair_start
        parts.append(body)
        if kept[which] < len(bodies[which].ids):
            truncated.append((int(body.ends.max(initial=here)), len(whole)))
    ids, starts, ends, discarded = parts[0] if len(parts) == 1 else joined(parts)
    inserted = np.repeat([isinstance(part, int) for part in frame], [len(p.ids) for p in parts])
    return Tokenization(
        whole,
        ids,
        starts,
        ends,
        inserted,
        vocabulary,
        discarded,
        (*truncated,),
        pair_start,
        warnings,
    )
