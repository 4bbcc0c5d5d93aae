"""WordPiece and Unigram over many pre-tokens at once.

The pre-tokens come as code points, each after one space. A cut has a number for each code point:
the id of the token that begins there, or `NO_TOKEN`.
"""

from itertools import pairwise
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from explorer.backends.bulk.words.trie import Trie
from explorer.backends.huggingface.columns import Columns
from explorer.support.rows import Rows, bounds_of
from explorer.support.text import Ints, Mask, ints

SPACE = ord(" ")
NO_TOKEN = -1
_NEVER_MET = np.uint32(0xD800)  # Texts have no surrogates.
_LONGEST_SCORED = 255  # A place in a pre-token then fits in a byte, and bytes sort quickly.


class Cut(NamedTuple):
    tokens: NDArray
    unsure: Mask
    """The pre-tokens that must be left to the library."""


class Model(Protocol):
    def cut(self, points: NDArray, bounds: Ints) -> Cut: ...


class WordPiece:
    """The longest piece at each step. A pre-token with a step that no piece takes is unknown."""

    def __init__(self, columns: Columns, unk_id: int) -> None:
        # NUL can be the mark, since a word that holds one goes to the library.
        self._pieces = _spelt([p[2:] if p[:2] == "##" else "\0" + p for p in columns.pieces], "\0")
        self._trie, self._ids, self._unk_id = Trie(self._pieces), ints(columns.ids), unk_id
        self._longest = columns.settings["max_input_chars_per_word"]

    def cut(self, points: NDArray, bounds: Ints) -> Cut:
        longest = np.full(len(points), NO_TOKEN)
        for starts, entries in self._trie.matches(points):
            longest[starts] = entries
        tokens, lengths = np.full(len(points), NO_TOKEN), np.diff(bounds)
        unknown = lengths - 1 > self._longest
        rows = np.flatnonzero(~unknown)
        places = bounds.take(rows)
        while len(rows):
            entries = longest.take(places)
            unknown[rows] = stuck = entries == NO_TOKEN
            tokens[places] = self._ids.take(entries)
            places += self._pieces.lengths.take(entries)
            going = np.flatnonzero((places < bounds[1:].take(rows)) > stuck)
            rows, places = rows.take(going), places.take(going)
        tokens[np.repeat(unknown, lengths)] = NO_TOKEN
        spells_unknown = Rows(tokens, bounds).count(tokens == self._unk_id) > 0
        tokens[bounds[:-1][unknown]] = self._unk_id
        return Cut(tokens, spells_unknown)


class Unigram:
    """The pieces with the highest sum of scores.

    Rounding decides many ties, so sums are made as the library makes them: from the left, with
    the piece that starts first keeping an equal score.
    """

    def __init__(self, columns: Columns, unk_id: int) -> None:
        self._pieces = _spelt(columns.pieces, "▁")
        self._scores = np.fromiter(columns.scores, float, len(columns.scores))
        self._trie, self._unk_id = Trie(self._pieces), unk_id

    def cut(self, points: NDArray, bounds: Ints) -> Cut:
        matches, text = list(self._trie.matches(points)), Rows(points, bounds)
        # A character that is no piece may become an unknown token, or bytes.
        lacking = np.ones(len(points), bool)
        lacking[matches[0][0]] = False
        unsure = (text.count(lacking) > 0) | (text.lengths > _LONGEST_SCORED)
        starts, entries = map(np.concatenate, zip(*matches, strict=True))
        last_pieces = self._best_endings(text, starts, entries)

        tokens, rows = np.full(len(points), NO_TOKEN), np.flatnonzero(~unsure)
        places = bounds[1:].take(rows)
        while len(places):
            entries = last_pieces.take(places)
            places -= self._pieces.lengths.take(entries)
            tokens[places] = entries
            places = places[points.take(places) != SPACE]
        return Cut(tokens, unsure | (text.count(tokens == self._unk_id) > 0))

    def _best_endings(self, text: Rows, starts: Ints, entries: NDArray) -> NDArray:
        """For each place, the last piece of the best cut that ends there."""
        size = len(text.values)
        inward = np.arange(size) - np.repeat(text.bounds[:-1], text.lengths)
        depths = np.minimum(inward, _LONGEST_SCORED).astype(np.uint8).take(starts)
        order = np.argsort(depths, kind="stable")
        starts, entries = starts.take(order), entries.take(order)
        ends, scores = starts + self._pieces.lengths.take(entries), self._scores.take(entries)
        best, last_pieces = np.full(size + 1, -np.inf), np.zeros(size + 1, np.int32)
        # Pieces that start equally far into their pre-tokens all end at different places.
        for first, end in pairwise(bounds_of(np.bincount(depths)).tolist()):
            sums = scores[first:end] + (best.take(starts[first:end]) if first else 0)
            better = np.flatnonzero(sums > best.take(ends[first:end]))
            places = ends[first:end].take(better)
            best[places], last_pieces[places] = sums.take(better), entries[first:end].take(better)
        return last_pieces


def _spelt(pieces: list[str], mark: str) -> Rows:
    """With a space for the mark that opens a pre-token, and no piece that would reach across one."""
    written = Rows.of_code_points(pieces)
    opens = np.zeros(len(written.values) + 1, bool)
    opens[written.bounds] = True
    is_mark = written.values == ord(mark)
    points = np.where(is_mark | (written.values == SPACE), _NEVER_MET, written.values)
    points[is_mark & opens[:-1]] = SPACE
    return Rows(points, written.bounds)
