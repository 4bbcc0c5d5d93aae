"""Many texts, and many rows of ids, as flat arrays."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.support.text import Ints, Mask

_BETWEEN_WORDS = re.compile("[a-zа-яα-ω가-힣क-हا-ي](?= [a-zа-яα-ω가-힣क-हا-ي])")


def bounds_of(lengths: NDArray) -> Ints:
    bounds = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=bounds[1:])
    return bounds


def lengths_of(rows: Sequence[Sequence]) -> Ints:
    return np.fromiter(map(len, rows), np.int64, len(rows))


def passages(text: str, least: int) -> list[str]:
    """The text cut before spaces that stand between two plain letters, at least this far apart."""
    parts, start = [], 0
    while cut := _BETWEEN_WORDS.search(text, start + least):
        parts.append(text[start : cut.end()])
        start = cut.end()
    return [*parts, text[start:]]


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
    def cut(cls, values: NDArray, starts: Ints, lengths: Ints) -> Rows:
        """Rows copied from anywhere in `values`."""
        bounds = bounds_of(lengths)
        places = np.repeat(starts - bounds[:-1], lengths)
        places += np.arange(len(places))
        return cls(values.take(places), bounds)

    @classmethod
    def stacked(cls, parts: Sequence[Rows]) -> Rows:
        lengths = np.concatenate([part.lengths for part in parts])
        return cls(np.concatenate([part.values for part in parts]), bounds_of(lengths))

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def __getitem__(self, row: int) -> NDArray:
        return self.values[self.bounds[row] : self.bounds[row + 1]]

    @cached_property
    def lengths(self) -> Ints:
        return np.diff(self.bounds)

    def take(self, rows: NDArray) -> Rows:
        return Rows.cut(self.values, self.bounds.take(rows), self.lengths.take(rows))

    def part(self, first: int, end: int) -> Rows:
        bounds = self.bounds[first : end + 1]
        return Rows(self.values[bounds[0] : bounds[-1]], bounds - bounds[0])

    def replaced(self, rows: Ints, others: Rows) -> Rows:
        """`rows` are in order."""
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


class Texts:
    """Texts without lone surrogates, and their UTF-8."""

    def __init__(self, strings: list[str]) -> None:
        self.strings = strings
        self.encoded = list(map(str.encode, strings))
        data = np.frombuffer(b"".join(self.encoded), np.uint8)
        self.utf8 = Rows(data, bounds_of(lengths_of(self.encoded)))

    def __len__(self) -> int:
        return len(self.strings)

    @cached_property
    def wide(self) -> tuple[Ints, NDArray[np.uint32], NDArray]:
        """The characters of several bytes: where each begins, its code point and its size."""
        data = self.utf8.values
        starts = np.flatnonzero(data >= 0xC0)
        leads = data[starts]
        points = np.frombuffer(data[data >= 0x80].tobytes().decode().encode("utf-32-le"), np.uint32)
        return starts, points, 2 + (leads >= 0xE0).view(np.uint8) + (leads >= 0xF0)

    def code_points_at(self, places: Ints) -> NDArray:
        points = self.utf8.values[places].astype(np.uint32)
        starts, wide_points, _ = self.wide
        is_wide = points >= 0x80
        points[is_wide] = wide_points[starts.searchsorted(places[is_wide])]
        return points


class Encoded(NamedTuple):
    """A row a text."""

    ids: Rows
    lost: Rows
    """The byte offsets, within the text, of the characters that are unknown or dropped."""

    def of_whole_texts(self, parts: Texts, counts: list[int]) -> Encoded:
        """From a row for each part, given how many parts each text was cut into."""
        firsts, starts = bounds_of(np.array(counts)), parts.utf8.bounds[:-1]
        in_text = starts - np.repeat(starts[firsts[:-1]], counts)
        offsets = self.lost.values + np.repeat(in_text, self.lost.lengths)
        ids = Rows(self.ids.values, self.ids.bounds[firsts])
        return Encoded(ids, Rows(offsets, self.lost.bounds[firsts]))
