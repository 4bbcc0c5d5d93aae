"""Bulk encoding by the tokenizer's own library: the reference for every other engine."""

import sys
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from explorer.backends.bulk.arrays import Encoded, Texts, passages
from explorer.core.tokenizer import Tokenizer
from explorer.errors import ExplorerError
from explorer.support.rows import Rows, bounds_of, distinct, lengths_of, no_values
from explorer.support.text import WHITESPACE, Ints, byte_offsets

_JOINED_BYTES = 100_000
_RANDOM = np.random.default_rng(0).integers(1, 2**63, 258, np.uint64)
_BYTE_WEIGHTS = np.where(np.arange(256) == ord(" "), np.uint64(0), _RANDOM[:256])
_UNKNOWN_WEIGHT, _DROPPED_WEIGHT = _RANDOM[256:]


class LibraryEngine:
    """Finding lost characters takes spans, which are slow, so texts are screened first.

    Every byte has a random weight. A token weighs what its bytes do, and a character what its
    tokens do when it stands alone. A text that weighs the same as its tokens has lost nothing.
    Unknown tokens and characters that get dropped have weights that nothing balances.
    """

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.name = tokenizer.describe()["library"]
        self._tokenizer = tokenizer
        self._token_weights, self._character_weights = _Weights(), _Weights()

    def ids(self, strings: list[str]) -> Rows:
        return self._tokenizer.encode_rows(strings)

    def prepare(self, texts: Texts) -> None:
        pass

    def encode(self, texts: Texts) -> Encoded:
        ids = self.ids(texts.strings)
        return Encoded(ids, self.lost(texts, ids))

    def lost(self, texts: Texts, ids: Rows, *, are_words: bool = False) -> Rows:
        """Words can share one call for spans, where the tokenizer never looks across a space."""
        lost = no_values(len(texts))
        if self._tokenizer.loses_nothing:
            return lost
        points = Rows.of_code_points(texts.strings)
        suspects = np.flatnonzero(self._weigh_tokens(ids) != self._weigh_texts(points))
        if not len(suspects):
            return lost
        sizes = texts.utf8.lengths[suspects]
        calls = np.cumsum(sizes) // _JOINED_BYTES if are_words else suspects
        edges = [0, *np.flatnonzero(np.diff(calls)) + 1, len(suspects)]
        found = [
            self._lost([texts.strings[row] for row in suspects[first:end]], sizes[first:end])
            for first, end in pairwise(edges)
        ]
        places, counts = map(np.concatenate, zip(*found, strict=True))
        return lost.replaced(suspects, Rows(places, bounds_of(counts)))

    def _lost(self, strings: list[str], sizes: Ints) -> tuple[NDArray, Ints]:
        """The offsets of lost characters within their texts, and how many each text has."""
        joined = " ".join(strings)
        places, starts = self._lost_places(joined), bounds_of(sizes + 1)
        rows = starts.searchsorted(places, "right") - 1
        offsets = places - starts[rows]
        own = offsets < sizes[rows]
        return offsets[own].astype(np.uint32), np.bincount(rows[own], minlength=len(strings))

    def _lost_places(self, text: str) -> Ints:
        """Spans take 200 times a text's size in memory. What is lost depends only on its word."""
        places, start = [], 0
        for part in passages(text, _JOINED_BYTES):
            offsets = byte_offsets(part)
            places.append(
                start + offsets[:-1][self._tokenizer.tokenize(part, parse_special=False).lost]
            )
            start += offsets[-1]
        return np.concatenate(places)

    def _weigh_tokens(self, ids: Rows) -> NDArray:
        if new := self._token_weights.missing(ids.values):
            vocabulary = self._tokenizer.vocabulary
            weights = _weigh_bytes(vocabulary.bytes_of(new))
            weights[np.isin(new, list(vocabulary.unknown_ids))] = _UNKNOWN_WEIGHT
            self._token_weights.learn(new, weights)
        return self._token_weights.sums(ids)

    def _weigh_texts(self, points: Rows) -> NDArray:
        if new := self._character_weights.missing(points.values):
            try:
                weights = self._weigh_alone(list(map(chr, new)))
            except ExplorerError:  # It may take a text and yet refuse its characters one by one.
                weights = np.full(len(new), _DROPPED_WEIGHT)
            self._character_weights.learn(new, weights)
        return self._character_weights.sums(points)

    def _weigh_alone(self, characters: list[str]) -> NDArray:
        ids = self.ids(characters)
        weights = self._weigh_tokens(ids)
        # WordPiece may know a character inside a word though not alone.
        unknown = ids.count(self._token_weights.of(ids.values) == _UNKNOWN_WEIGHT) > 0
        weights[unknown] = _weigh_bytes([c.encode() for c in characters])[unknown]
        # No mark composes with q.
        probe = " ".join(f"q{character}q" for character in characters)
        dropped = np.array(self._tokenizer.tokenize(probe, parse_special=False).dropped, int)
        weights[dropped[dropped % 4 == 1] // 4] = _DROPPED_WEIGHT
        for index in np.flatnonzero(weights == 0):
            if not self._is_folded(characters[index]):
                weights[index] = _DROPPED_WEIGHT
        return weights

    def _is_folded(self, character: str) -> bool:
        return character in WHITESPACE and not self._tokenizer.tokenize(character).lost.any()


class _Weights:
    """A table by id or by code point that is filled in as they turn up."""

    def __init__(self) -> None:
        self._values = np.zeros(sys.maxunicode + 1, np.uint64)
        self._known = np.zeros(sys.maxunicode + 1, bool)

    def missing(self, keys: NDArray) -> list[int]:
        if (short := int(keys.max(initial=0)) + 1 - len(self._known)) > 0:
            self._values, self._known = (np.pad(a, (0, short)) for a in (self._values, self._known))
        return distinct(keys[~self._known.take(keys)]).tolist()

    def learn(self, keys: list[int], weights: NDArray) -> None:
        self._values[keys], self._known[keys] = weights, True

    def of(self, keys: NDArray) -> NDArray:
        return self._values.take(keys)

    def sums(self, rows: Rows) -> NDArray:
        return Rows(self.of(rows.values), rows.bounds).sums()


def _weigh_bytes(chunks: list[bytes]) -> NDArray:
    weights = _BYTE_WEIGHTS[np.frombuffer(b"".join(chunks), np.uint8)]
    return Rows(weights, bounds_of(lengths_of(chunks))).sums()
