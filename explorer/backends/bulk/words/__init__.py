"""Bulk encoding that works out each distinct word once."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.backends.bulk.arrays import Encoded, Texts
from explorer.backends.bulk.library import LibraryEngine
from explorer.backends.bulk.shapes import can_search
from explorer.backends.bulk.words.asking import Asker
from explorer.backends.bulk.words.cuts import Cut, Words, as_arrow, as_numbers, as_numpy, split
from explorer.backends.bulk.words.searching import THREADS, Searcher
from explorer.core.tokenizer import Tokenizer
from explorer.support.rows import Rows
from explorer.support.text import Ints

_KEPT_BYTES = 20_000_000


class WordEngine:
    def __init__(self, tokenizer: Tokenizer, library: LibraryEngine, cut: Cut) -> None:
        self._pool = ThreadPoolExecutor(THREADS)  # Its threads end when the engine is dropped.
        asker = Asker(tokenizer, library, self._pool)
        self._source = Searcher(tokenizer, asker, self._pool) if can_search(tokenizer) else asker
        self.name, self._cut = f"{self._source.name}, each distinct word once", cut
        self._words, self._known = as_arrow(Texts([]).utf8), Encoded.stacked([])
        self._uses = np.zeros(0, np.int64)

    def prepare(self, texts: Texts) -> None:
        """Tokenizers with one kind of cut share the words."""
        if self._cut not in texts.words:
            texts.words[self._cut] = split(texts, self._cut)

    def encode(self, texts: Texts) -> Encoded:
        self.prepare(texts)
        words: Words = texts.words[self._cut]
        rows = self._rows_of(words.distinct)
        self._uses[rows] += np.bincount(words.codes)
        ids, lost = (table.take(rows) for table in self._known)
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
        if len(new):
            self._known = Encoded.stacked([self._known, self._source.encode(new)])
            self._words = pa.concat_arrays([self._words, new])
            self._uses = np.pad(self._uses, (0, len(new)))

    def _forget_rare_words(self) -> None:
        while len(self._words) > self._source.kept_words or self._words.nbytes > _KEPT_BYTES:
            kept = np.argsort(-self._uses, kind="stable")[: len(self._words) // 2]
            self._words, self._uses = self._words.take(as_numbers(kept)), self._uses[kept] // 2
            self._known = Encoded(*(table.take(kept) for table in self._known))


def _in_texts(lost: Rows, words: Words, texts: Texts) -> Rows:
    """From the offsets within each distinct word. Few words have any."""
    losing = np.flatnonzero((lost.lengths > 0).take(words.codes))
    found = lost.take(words.codes[losing])
    places = found.values + np.repeat(words.starts[losing], found.lengths)
    offsets = places - texts.utf8.bounds[texts.utf8.rows_at(places)]
    return Rows(offsets, found.bounds[losing.searchsorted(words.firsts)])
