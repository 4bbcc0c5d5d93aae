"""Bulk encoding that asks the tokenizer's library about each distinct word once."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.backends.bulk.arrays import Encoded, Texts
from explorer.backends.bulk.library import LibraryEngine
from explorer.backends.bulk.word_cuts import Cut, Words, as_arrow, as_numbers, as_numpy, split
from explorer.core.tokenizer import Tokenizer
from explorer.support.rows import Rows, no_values
from explorer.support.text import Ints

_SEPARATOR = "\ufdd0"  # A noncharacter.
_WORDS_A_CALL = 200
_NEW_WORDS_AT_ONCE = 5_000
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
        self._words = as_arrow(Texts([]).utf8)
        self._ids = self._lost = no_values(0)
        self._uses = np.zeros(0, np.int64)
        self._pool = ThreadPoolExecutor(2)  # Its threads end when the engine is dropped.

    def prepare(self, texts: Texts) -> None:
        """Tokenizers with one kind of cut share the words."""
        if self._cut not in texts.words:
            texts.words[self._cut] = split(texts, self._cut)

    def encode(self, texts: Texts) -> Encoded:
        self.prepare(texts)
        words: Words = texts.words[self._cut]
        rows = self._rows_of(words.distinct)
        self._uses[rows] += np.bincount(words.codes)
        ids, lost = (table.take(rows) for table in (self._ids, self._lost))
        self._forget_rare_words()
        ids = ids.take(words.codes)
        return Encoded(Rows(ids.values, ids.bounds[words.firsts]), _in_texts(lost, words, texts))

    def _rows_of(self, distinct: pa.Array) -> Ints:
        """Each word's row in the tables, which gain the words that are new."""
        # The known words are sought among the batch's, whose hash table is far the smaller.
        middle = len(self._words) // 2
        halves = self._words[:middle], self._words[middle:]
        seek = partial(pc.index_in, value_set=distinct)
        places = pa.concat_arrays(list(self._pool.map(seek, halves)))
        rows = np.full(len(distinct), -1)
        rows[as_numpy(places.drop_null())] = as_numpy(pc.indices_nonzero(places.is_valid()))
        new = np.flatnonzero(rows < 0)
        rows[new] = len(self._words) + np.arange(len(new))
        self._learn(distinct.take(as_numbers(new)))
        return rows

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
        found = Rows.ended_by(
            Rows.of(self._separated.encode_batch(joined)).values, self._separator_id
        )
        if len(found) != len(words):
            return self._library.ids(words)
        # That call also matched the other special tokens, whose names must count as text.
        named = found.count(np.isin(found.values, self._special_ids)) > 0
        for name in self._unknown_names:
            named |= [name in word for word in words]
        rows = np.flatnonzero(named)
        return found.replaced(rows, self._library.ids([words[row] for row in rows]))

    def _forget_rare_words(self) -> None:
        while len(self._words) > _KEPT_WORDS or self._words.nbytes > _KEPT_BYTES:
            kept = np.argsort(-self._uses, kind="stable")[: len(self._words) // 2]
            self._words, self._uses = self._words.take(as_numbers(kept)), self._uses[kept] // 2
            self._ids, self._lost = self._ids.take(kept), self._lost.take(kept)


def _in_texts(lost: Rows, words: Words, texts: Texts) -> Rows:
    """From the offsets within each distinct word. Few words have any."""
    losing = np.flatnonzero((lost.lengths > 0).take(words.codes))
    found = lost.take(words.codes[losing])
    places = found.values + np.repeat(words.starts[losing], found.lengths)
    offsets = places - texts.utf8.bounds[texts.utf8.rows_at(places)]
    return Rows(offsets, found.bounds[losing.searchsorted(words.firsts)])
