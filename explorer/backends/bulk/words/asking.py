"""Words' ids from the tokenizer's library."""

from concurrent.futures import Executor

import numpy as np
import pyarrow as pa

from explorer.backends.bulk.arrays import SEPARATOR, Encoded, Texts
from explorer.backends.bulk.library import LibraryEngine
from explorer.core.tokenizer import Tokenizer
from explorer.support.rows import Rows

_WORDS_A_CALL = 200
_WORDS_AT_ONCE = 5_000


class Asker:
    kept_words = 1_000_000
    """How many are worth remembering: each is looked at again in every batch."""

    def __init__(self, tokenizer: Tokenizer, library: LibraryEngine, pool: Executor) -> None:
        self._separated = tokenizer.with_added_tokens([SEPARATOR], special=True)
        specials = self._separated.special_tokens
        self._separator_id = specials.pop(SEPARATOR)
        self._unknown_names = [name for name, i in specials.items() if i == tokenizer.unk_id]
        self._special_ids = [i for i in specials.values() if i != tokenizer.unk_id]
        self.name, self._library, self._pool = library.name, library, pool

    def encode(self, words: pa.Array) -> Encoded:
        # The library takes some hundred bytes a token, so many words go in parts. With two under
        # way, it works on one while Python takes in the other.
        starts = range(0, len(words), _WORDS_AT_ONCE)
        parts = [words[first : first + _WORDS_AT_ONCE].to_pylist() for first in starts]
        return Encoded.stacked(
            Encoded(ids, self._library.lost(Texts(part), ids, are_words=True))
            for part, ids in zip(parts, self._pool.map(self._ids, parts), strict=True)
        )

    def _ids(self, words: list[str]) -> Rows:
        """Many words go in one text, kept apart by a special token, since each text has a cost."""
        starts = range(0, len(words), _WORDS_A_CALL)
        joined = [SEPARATOR.join([*words[at : at + _WORDS_A_CALL], ""]) for at in starts]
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
