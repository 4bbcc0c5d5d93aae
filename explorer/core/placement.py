"""Where in a text its tokens stand: what an adapter reports, and the ways to work it out."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from explorer.support.text import Ints, covering_characters

NOWHERE: Ints = np.zeros(0, np.int64)


class Placement(NamedTuple):
    """Ids with their spans in code points, in text order."""

    ids: list[int]
    starts: Ints
    ends: Ints
    discarded: Ints = NOWHERE
    """Sorted positions of lost characters. Uncovered ones need listing only if whitespace."""

    def first(self, count: int) -> "Placement":
        if count >= len(self.ids):
            return self
        end = self.ends[count - 1] if count else 0
        kept = self.discarded[self.discarded < end]
        return Placement(self.ids[:count], self.starts[:count], self.ends[:count], kept)

    def moved(self, by: int) -> "Placement":
        return Placement(self.ids, self.starts + by, self.ends + by, self.discarded + by)


def from_spans(ids: list[int], spans: Sequence[tuple[int, int]]) -> Placement:
    flat = np.fromiter(chain.from_iterable(spans), np.int64, 2 * len(spans))
    return Placement(ids, flat[0::2], flat[1::2])


def from_sizes(ids: list[int], sizes: Ints, data: bytes) -> Placement:
    """Place tokens that spell out `data` exactly, given how many bytes each has."""
    ends = np.cumsum(sizes)
    return Placement(ids, *covering_characters(data, ends - sizes, ends))


def from_exact_bytes(ids: list[int], chunks: Sequence[bytes], text: str) -> Placement | None:
    """Place tokens by their bytes, or give None if those do not join to the text."""
    data = text.encode()
    if b"".join(chunks) != data:
        return None
    return from_sizes(ids, np.fromiter(map(len, chunks), np.int64, len(chunks)), data)


def joined(parts: Iterable[Placement]) -> Placement:
    ids, starts, ends, discarded = zip(from_spans([], []), *parts, strict=True)
    columns = map(np.concatenate, (starts, ends, discarded))
    return Placement(list(chain.from_iterable(ids)), *columns)
