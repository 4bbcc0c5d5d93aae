"""Many texts, and what an engine makes of them, as flat arrays."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.support.rows import Rows, bounds_of, lengths_of, no_values
from explorer.support.text import Ints

SEPARATOR = "\ufdd0"
"""A noncharacter. As an added token, it lets many texts share one call."""

_BETWEEN_WORDS = re.compile("[a-zа-яα-ω가-힣क-हا-ي](?= [a-zа-яα-ω가-힣क-हا-ي])")


def passages(text: str, least: int) -> list[str]:
    """The text cut before spaces that stand between two plain letters, at least this far apart."""
    parts, start = [], 0
    while cut := _BETWEEN_WORDS.search(text, start + least):
        parts.append(text[start : cut.end()])
        start = cut.end()
    return [*parts, text[start:]]


class Texts:
    """Texts without lone surrogates, and their UTF-8."""

    def __init__(self, strings: list[str]) -> None:
        self.strings = strings
        self.encoded = list(map(str.encode, strings))
        data = np.frombuffer(b"".join(self.encoded), np.uint8)
        self.utf8 = Rows(data, bounds_of(lengths_of(self.encoded)))
        self.words: dict[str, Any] = {}
        """By the kind of cut, once an engine has made it."""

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

    @classmethod
    def stacked(cls, parts: Iterable[Encoded]) -> Encoded:
        ids, lost = zip(cls(no_values(0), no_values(0)), *parts, strict=True)
        return cls(Rows.stacked(ids), Rows.stacked(lost))

    def replaced(self, rows: Ints, others: Encoded) -> Encoded:
        return Encoded(self.ids.replaced(rows, others.ids), self.lost.replaced(rows, others.lost))

    def of_whole_texts(self, parts: Texts, counts: list[int]) -> Encoded:
        """From a row for each part, given how many parts each text was cut into."""
        firsts, starts = bounds_of(np.array(counts)), parts.utf8.bounds[:-1]
        in_text = starts - np.repeat(starts[firsts[:-1]], counts)
        offsets = self.lost.values + np.repeat(in_text, self.lost.lengths)
        ids = Rows(self.ids.values, self.ids.bounds[firsts])
        return Encoded(ids, Rows(offsets, self.lost.bounds[firsts]))
