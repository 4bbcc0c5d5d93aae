"""Many rows of numbers, as one flat array."""

from __future__ import annotations

from collections.abc import Sequence, Sized
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, chain, pairwise

import numpy as np
from numpy.typing import NDArray

from explorer.support.text import Ints, Mask, code_points


def bounds_of(lengths: NDArray) -> Ints:
    bounds = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=bounds[1:])
    return bounds


def lengths_of(rows: Sequence[Sized]) -> Ints:
    return np.fromiter(map(len, rows), np.int64, len(rows))


def distinct(numbers: NDArray) -> Ints:
    """`np.unique` for ids or code points, several times as fast."""
    present = np.zeros(int(numbers.max(initial=0)) + 1, bool)
    present[numbers] = True
    return np.flatnonzero(present)


@dataclass(frozen=True)
class Rows:
    """Row `i` is `values[bounds[i]:bounds[i + 1]]`."""

    values: NDArray
    bounds: Ints

    @classmethod
    def of(cls, rows: Sequence[Sequence[int]]) -> Rows:
        bounds = bounds_of(lengths_of(rows))
        return cls(np.fromiter(chain.from_iterable(rows), np.uint32, bounds[-1]), bounds)

    @classmethod
    def of_code_points(cls, texts: Sequence[str]) -> Rows:
        return cls(code_points("".join(texts)), bounds_of(lengths_of(texts)))

    @classmethod
    def cut(cls, values: NDArray, starts: Ints, lengths: Ints) -> Rows:
        """Rows copied from anywhere in `values`."""
        bounds = bounds_of(lengths)
        places = np.repeat(starts - bounds[:-1], lengths)
        places += np.arange(len(places))
        return cls(values.take(places), bounds)

    @classmethod
    def ended_by(cls, values: NDArray, separator: int) -> Rows:
        ends = np.flatnonzero(is_end := values == separator)
        return cls(values[~is_end], np.append(0, ends - np.arange(len(ends))))

    @classmethod
    def of_arrays(cls, rows: Sequence[NDArray]) -> Rows:
        values = np.concatenate([*rows, np.zeros(0, np.uint32)], dtype=np.uint32, casting="unsafe")
        return cls(values, bounds_of(lengths_of(rows)))

    @classmethod
    def stacked(cls, parts: Sequence[Rows]) -> Rows:
        if len(parts) == 1:
            return parts[0]
        starts = accumulate((len(part.values) for part in parts), initial=0)
        ends = (part.bounds[1:] + start for part, start in zip(parts, starts, strict=False))
        return cls(np.concatenate([part.values for part in parts]), np.concatenate([[0], *ends]))

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __getitem__(self, row: int) -> NDArray:
        return self.values[self.bounds[row] : self.bounds[row + 1]]

    @cached_property
    def lengths(self) -> Ints:
        return np.diff(self.bounds)

    def equals(self, other: Rows) -> bool:
        same_values = np.array_equal(self.values, other.values)
        return same_values and np.array_equal(self.bounds, other.bounds)

    def take(self, rows: NDArray) -> Rows:
        return Rows.cut(self.values, self.bounds.take(rows), self.lengths.take(rows))

    def part(self, first: int, end: int) -> Rows:
        bounds = self.bounds[first : end + 1]
        return Rows(self.values[bounds[0] : bounds[-1]], bounds - bounds[0])

    def even_shares(self, count: int) -> list[tuple[int, int]]:
        """The first and end rows of at most so many parts, with about as many values in each."""
        firsts = self.bounds.searchsorted(np.arange(count) * len(self.values) // count)
        return list(pairwise(np.union1d(firsts, len(self)).tolist()))

    def replaced(self, rows: Ints, others: Rows) -> Rows:
        """`rows` are in order."""
        if not len(rows):
            return self
        lengths = self.lengths.copy()
        lengths[rows] = others.lengths
        replacing = np.zeros(len(self), bool)
        replacing[rows] = True
        new = np.repeat(replacing, lengths)
        values = np.empty(len(new), self.values.dtype)
        values[new], values[~new] = others.values, self.values[np.repeat(~replacing, self.lengths)]
        return Rows(values, bounds_of(lengths))

    def rows_at(self, places: NDArray) -> Ints:
        return self.bounds.searchsorted(places, "right") - 1

    def sums(self) -> NDArray:
        """Of each row, modulo 2**64."""
        totals, filled = np.zeros(len(self), np.uint64), self.lengths > 0
        if filled.any():
            totals[filled] = np.add.reduceat(self.values, self.bounds[:-1][filled], dtype=np.uint64)
        return totals

    def count(self, mask: Mask) -> Ints:
        """How many of each row's values a mask marks. Counting packed bits beats summing bytes."""
        packed = np.packbits(mask, bitorder="little")
        words = np.concatenate([packed, np.zeros(8 - len(packed) % 8, np.uint8)]).view("<u8")
        word, bit = np.divmod(self.bounds, 64)
        below = words[word] & ((np.uint64(1) << bit.astype(np.uint64)) - np.uint64(1))
        return np.diff(bounds_of(np.bitwise_count(words))[word] + np.bitwise_count(below))


def no_values(rows: int) -> Rows:
    return Rows(np.zeros(0, np.uint32), np.zeros(rows + 1, np.int64))
