"""Bulk encoding that asks the tokenizer's library about each distinct word once."""

import string
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from typing import Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex

from explorer.backends.bulk.arrays import Encoded, Texts
from explorer.backends.bulk.library import LibraryEngine
from explorer.core.tokenizer import Tokenizer
from explorer.support.rows import Rows, no_values
from explorer.support.text import Ints, Mask, code_points

Cut = Literal["before punctuation", "before whitespace", "before a space", "around a space"]
"""Where a pipeline's tokens are sure to end. The last is for one that adds a space to each text."""

_SEPARATOR = "\ufdd0"  # A noncharacter.
_WORDS_A_CALL = 200
_NEW_WORDS_AT_ONCE = 5_000
_IS_GAP = np.zeros(256, bool)
_IS_GAP[list(f" \n{string.punctuation}".encode())] = True
_KEPT_WORDS = 1_000_000
_KEPT_BYTES = 20_000_000


class WordEngine:
    def __init__(self, tokenizer: Tokenizer, library: LibraryEngine, cut: Cut) -> None:
        self._separated = tokenizer.with_added_tokens([_SEPARATOR], special=True)
        specials = self._separated.special_tokens
        self._separator_id = specials.pop(_SEPARATOR)
        self._unknown_names = [name for name, i in specials.items() if i == tokenizer.unk_id]
        self._special_ids = [i for i in specials.values() if i != tokenizer.unk_id]
        self.name = f"{library.name}, each distinct word once"
        self._library, self._cut = library, cut
        self._words = _as_arrow(Texts([]).utf8)
        self._ids = self._lost = no_values(0)
        self._uses = np.zeros(0, np.int64)
        self._pool = ThreadPoolExecutor(2)  # Its threads end when the engine is dropped.

    def encode(self, texts: Texts) -> Encoded:
        words, starts, firsts = self._split(texts)
        rows = self._rows_of(words)
        ids, lost = self._ids.take(rows), self._lost.take(rows)
        in_text = starts - np.repeat(texts.utf8.bounds[:-1], np.diff(firsts))
        offsets = lost.values + np.repeat(in_text, lost.lengths)
        self._forget_rare_words()
        return Encoded(Rows(ids.values, ids.bounds[firsts]), Rows(offsets, lost.bounds[firsts]))

    def _split(self, texts: Texts) -> tuple[pa.Array, Ints, Ints]:
        """The words, where each begins, and each text's first word."""
        data, bounds = texts.utf8.values, texts.utf8.bounds
        solid = _solid_bytes(texts)
        cuts = np.zeros(len(data) + 1, bool)
        gaps = data[1:] == ord(" ")
        if self._cut == "before whitespace":
            gaps |= data[1:] == ord("\n")
        elif self._cut == "before punctuation":
            gaps = _IS_GAP.take(data[1:])
        cuts[1:-1] = gaps & solid[:-1]
        if self._cut != "around a space":
            cuts[bounds] = True
            edges = np.flatnonzero(cuts)
            return _as_arrow(Rows(data, edges)), edges[:-1], edges.searchsorted(bounds)
        cuts[:-1] &= np.append(solid[1:], False)[: len(data)]
        cuts[bounds] = cuts[np.maximum(bounds - 1, 0)] = False
        spaces = cuts.copy()
        cuts[1:] |= spaces[:-1]
        cuts[bounds] = True
        edges = np.flatnonzero(cuts)
        kept = np.flatnonzero(~spaces[edges[:-1]])
        words = _as_arrow(Rows(data, edges)).take(_numbers(kept))
        return words, edges[kept], edges[kept].searchsorted(bounds)

    def _rows_of(self, words: pa.Array) -> Ints:
        """Each word's row in the tables, which gain the words that are new."""
        coded = words.dictionary_encode()
        # The known words are sought among the batch's, whose hash table is far the smaller.
        middle = len(self._words) // 2
        halves = self._words[:middle], self._words[middle:]
        seek = partial(pc.index_in, value_set=coded.dictionary)
        places = pa.concat_arrays(list(self._pool.map(seek, halves)))
        rows = np.full(len(coded.dictionary), -1)
        rows[_as_numpy(places.drop_null())] = _as_numpy(pc.indices_nonzero(places.is_valid()))
        new = np.flatnonzero(rows < 0)
        rows[new] = len(self._words) + np.arange(len(new))
        self._learn(coded.dictionary.take(_numbers(new)))
        codes = _as_numpy(coded.indices)
        self._uses[rows] += np.bincount(codes)
        return rows.take(codes)

    def _learn(self, new: pa.Array) -> None:
        ids, lost = [self._ids], [self._lost]
        # The library takes some hundred bytes a token, so many new words go in parts. With two
        # under way, it works on one while Python takes in the other.
        starts = range(0, len(new), _NEW_WORDS_AT_ONCE)
        parts = [new[first : first + _NEW_WORDS_AT_ONCE].to_pylist() for first in starts]
        for part, found in zip(parts, self._pool.map(self._ids_of, parts), strict=True):
            ids.append(found)
            lost.append(self._library.lost(Texts(part), found, are_words=True))
        self._words = pa.concat_arrays([self._words, new])
        self._ids, self._lost = Rows.stacked(ids), Rows.stacked(lost)
        self._uses = np.pad(self._uses, (0, len(new)))

    def _ids_of(self, words: list[str]) -> Rows:
        """Many words go in one text, kept apart by a special token, since each text has a cost."""
        starts = range(0, len(words), _WORDS_A_CALL)
        joined = [_SEPARATOR.join([*words[at : at + _WORDS_A_CALL], ""]) for at in starts]
        ids = Rows.of(self._separated.encode_batch(joined)).values
        ends = np.flatnonzero(ids == self._separator_id)
        if len(ends) != len(words):
            return self._library.ids(words)
        found = Rows(np.delete(ids, ends), np.append(0, ends - np.arange(len(ends))))
        # That call also matched the other special tokens, whose names must count as text.
        named = found.count(np.isin(found.values, self._special_ids)) > 0
        for name in self._unknown_names:
            named |= [name in word for word in words]
        rows = np.flatnonzero(named)
        return found.replaced(rows, self._library.ids([words[row] for row in rows]))

    def _forget_rare_words(self) -> None:
        while len(self._words) > _KEPT_WORDS or self._words.nbytes > _KEPT_BYTES:
            kept = np.argsort(-self._uses, kind="stable")[: len(self._words) // 2]
            self._words, self._uses = self._words.take(_numbers(kept)), self._uses[kept] // 2
            self._ids, self._lost = self._ids.take(kept), self._lost.take(kept)


def _solid_bytes(texts: Texts) -> Mask:
    """The first and last bytes of characters that no normaliser removes or turns into a space."""
    data = texts.utf8.values
    solid = (data > ord(" ")) & (data != 0x7F)
    starts, points, sizes = texts.wide
    soft = ~_letters_marks_and_numbers().take(points)
    solid[starts[soft]] = solid[starts[soft] + sizes[soft] - 1] = False
    return solid


@cache
def _letters_marks_and_numbers() -> Mask:
    """Within the first plane; words that end in other characters just stay joined to the next."""
    table = np.zeros(sys.maxunicode + 1, bool)
    table[code_points(regex.sub(r"[^\p{L}\p{M}\p{N}]", "", "".join(map(chr, range(2**16)))))] = True
    return table


# `pa.array` would import pandas, which takes longer than a small corpus does.
def _as_arrow(utf8: Rows) -> pa.Array:
    buffers = pa.py_buffer(utf8.bounds), pa.py_buffer(utf8.values)
    return pa.LargeStringArray.from_buffers(len(utf8), *buffers)


def _numbers(values: Ints) -> pa.Array:
    return pa.Array.from_buffers(pa.int64(), len(values), [None, pa.py_buffer(values)])


def _as_numpy(numbers: pa.Array) -> Any:
    return np.from_dlpack(numbers)
