"""Bulk encoding of BPE by gigatoken. Texts that it is not shown to get right go to the library."""

import unicodedata
from typing import Any

import numpy as np

from explorer.backends.bulk.arrays import SEPARATOR, Encoded, Texts, passages
from explorer.backends.bulk.library import LibraryEngine
from explorer.backends.bulk.recipes import Recipe
from explorer.backends.common.added_tokens import any_of
from explorer.support.rows import Rows, distinct, no_values
from explorer.support.text import Ints

# gigatoken remembers every word that it meets, so it starts afresh now and then.
_BYTES_BETWEEN_RESTARTS = 80_000_000
_PASSAGE_CHARACTERS = 10_000
_SHARED_PARTS = 16


class GigatokenEngine:
    name = "gigatoken"

    def __init__(self, library: LibraryEngine, recipe: Recipe) -> None:
        self._library, self._recipe = library, recipe
        self._restart()

    def prepare(self, texts: Texts) -> None:
        pass

    def encode(self, texts: Texts) -> Encoded:
        if not len(texts):
            return Encoded.stacked([])
        if self._bytes_seen > _BYTES_BETWEEN_RESTARTS:
            self._restart()
        self._bytes_seen += len(texts.utf8.values)
        if (
            not self._recipe.cuts_between_words
            or texts.utf8.lengths.max() <= 2 * _PASSAGE_CHARACTERS
        ):
            return self._encode(texts)
        # The library takes 100 times a text's size in memory, so it gets only the odd passage.
        split = [passages(text, _PASSAGE_CHARACTERS) for text in texts.strings]
        parts = Texts([part for parts in split for part in parts])
        return self._encode(parts).of_whole_texts(parts, list(map(len, split)))

    def _encode(self, texts: Texts) -> Encoded:
        rows = np.union1d(self._unsettled_rows(texts), self._rows_with_names(texts))
        # One that is left out here may hold the separator.
        sent = list(texts.encoded)
        for row in rows.tolist():
            sent[row] = b""
        ids = self._ids(sent, texts.utf8)
        if (first := self._recipe.first_stand_in) is not None:
            rows = np.union1d(rows, ids.rows_at(np.flatnonzero(ids.values >= first)))
        if self._recipe.real_ids is not None:
            ids = Rows(self._recipe.real_ids.take(ids.values), ids.bounds)
        found = Encoded(ids, no_values(len(texts)))
        if not len(rows):
            return found
        return found.replaced(rows, self._library.encode(Texts([texts.strings[i] for i in rows])))

    def _ids(self, texts: list[bytes], utf8: Rows) -> Rows:
        """Texts are joined, since each has a cost, into parts that the cores can share."""
        from gigatoken import BytesSource

        count = _SHARED_PARTS if self._recipe.on_all_cores else 1
        parts = [SEPARATOR.encode().join([*texts[a:b], b""]) for a, b in utf8.even_shares(count)]
        # Of its calls that let go of Python's lock, only this one needs no further import.
        padded, lengths = self._engine.encode_batch_padded(
            BytesSource(parts), pad_id=0, parallel=None if count > 1 else False
        )
        separator = self._recipe.separator_id
        ids = Rows.stacked(
            [
                Rows.ended_by(row[:size], separator)
                for row, size in zip(padded, lengths, strict=True)
            ]
        )
        if len(ids) != len(texts):
            raise ValueError("A token runs from one text into the next")
        return ids

    def _unsettled_rows(self, texts: Texts) -> Ints:
        starts, points, _ = texts.wide
        unsettled = [point for point in distinct(points).tolist() if self._is_unsettled(chr(point))]
        rows = texts.utf8.rows_at(starts[np.isin(points, unsettled)])
        if not self._recipe.nfc:
            return rows
        # What normalising changes is left to the library, whose Unicode may be another.
        wide = np.flatnonzero(np.diff(starts.searchsorted(texts.utf8.bounds)))
        is_nfc = [unicodedata.is_normalized("NFC", texts.strings[row]) for row in wide]
        return np.append(rows, wide[~np.array(is_nfc, bool)])

    def _is_unsettled(self, character: str) -> bool:
        """gigatoken knows a later Unicode than the libraries do, so it splits new letters."""
        odd = self._recipe.odd_characters
        return unicodedata.category(character) == "Cn" or bool(odd and odd.match(character))

    def _rows_with_names(self, texts: Texts) -> Ints:
        if not (names := self._recipe.names):
            return np.zeros(0, np.int64)
        search = any_of(names).search
        return np.flatnonzero([search(text) is not None for text in texts.strings])

    def _restart(self) -> None:
        import gigatoken

        self._bytes_seen = 0
        self._engine: Any = None  # The old one's memory goes first.
        self._engine = self._recipe.start(gigatoken.Tokenizer)
