"""Words' ids by searching the vocabulary in arrays, several times as fast as the library does."""

from concurrent.futures import Executor

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from explorer.backends.bulk.arrays import Encoded
from explorer.backends.bulk.words.asking import Asker
from explorer.backends.bulk.words.characters import Characters
from explorer.backends.bulk.words.cuts import as_numbers, as_numpy, as_utf8
from explorer.backends.bulk.words.models import NO_TOKEN, SPACE, Model, Unigram, WordPiece
from explorer.backends.huggingface.adapter import HuggingFaceTokenizer
from explorer.backends.huggingface.columns import to_columns
from explorer.support.rows import Rows, bounds_of, no_values
from explorer.support.text import Ints, Mask, code_points

THREADS = 2
_CHARACTERS_AT_ONCE = 125_000
_LONGEST_WORD_BYTES = 10_000


class Searcher:
    """What it is not sure of, it asks the library."""

    name = "NumPy"
    kept_words = 100_000

    def __init__(self, tokenizer: HuggingFaceTokenizer, asker: Asker, pool: Executor) -> None:
        columns = to_columns(tokenizer.library_model)
        is_unigram = columns.algorithm == "unigram"
        self._unk_id = tokenizer.unk_id or 0
        self._model: Model = (Unigram if is_unigram else WordPiece)(columns, self._unk_id)
        self._characters = Characters(tokenizer, "▁" if is_unigram else "")
        self._asker, self._pool = asker, pool

    def encode(self, words: pa.Array) -> Encoded:
        is_long = as_numpy(pc.binary_length(words)) > _LONGEST_WORD_BYTES
        text = _after_spaces(words, is_long)
        self._characters.learn(text.values)
        count = THREADS * -(-len(text.values) // (THREADS * _CHARACTERS_AT_ONCE))
        parts = (text.part(*share) for share in text.even_shares(count))
        found, unsure = zip(*self._pool.map(self._encode, parts), strict=True)
        rows = np.flatnonzero(np.concatenate(unsure) | is_long)
        return Encoded.stacked(found).replaced(
            rows, self._asker.encode(words.take(as_numbers(rows)))
        )

    def _encode(self, words: Rows) -> tuple[Encoded, Mask]:
        text, sources, unsure = self._characters.pre_tokens(words)
        if not len(text.values):
            return Encoded(no_values(len(words)), no_values(len(words))), unsure
        bounds = np.append(np.flatnonzero(text.values == SPACE), len(text.values))
        tokens, unsure_parts = self._model.cut(text.values, bounds)
        unsure[text.rows_at(bounds[:-1][unsure_parts])] = True
        begins = tokens != NO_TOKEN
        ids = Rows(tokens[begins].astype(np.uint32), bounds_of(text.count(begins)))
        unknown = np.flatnonzero(tokens.take(bounds[:-1]) == self._unk_id)
        starts = bounds.take(unknown) + 1
        lost = np.unique(Rows.cut(sources, starts, bounds.take(unknown + 1) - starts).values)
        return Encoded(ids, _byte_offsets(words, lost)), unsure


def _after_spaces(words: pa.Array, left_out: Mask) -> Rows:
    """The words' code points, each word after a space."""
    spaced = pc.binary_replace_slice(words, 0, 0, " ")
    if left_out.any():
        spaced = pc.if_else(left_out, " ", spaced)
    points = code_points(str(as_utf8(spaced).values.data, "utf-8"))
    return Rows(points, bounds_of(as_numpy(pc.utf8_length(spaced))))


def _byte_offsets(words: Rows, places: Ints) -> Rows:
    """Of some characters, from their words' starts without the space."""
    if not len(places):
        return no_values(len(words))
    points = words.values
    offsets = bounds_of(
        1 + (points >= 0x80).view(np.uint8) + (points >= 0x800) + (points >= 0x10000)
    )
    within = offsets.take(places) - offsets.take(words.bounds.take(words.rows_at(places))) - 1
    return Rows(within.astype(np.uint32), places.searchsorted(words.bounds))
