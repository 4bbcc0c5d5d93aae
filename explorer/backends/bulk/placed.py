"""Many texts' ids with their spans, where special tokens' names count as tokens."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from explorer.backends.bulk import HARD_TEXTS, BulkEncoder, EngineFailed
from explorer.backends.bulk.arrays import Texts
from explorer.backends.common.added_tokens import split_at_names
from explorer.core.placement import Placement
from explorer.core.tokenizer import Tokenizer
from explorer.support.rows import Rows, bounds_of, lengths_of
from explorer.support.text import Ints, Mask, covering_characters

_LEAST_FAST_CHARACTERS = 300_000  # Below this, a fast engine takes longer to start than it saves.
_TEXTS_A_CHECK = 200


class Placed(NamedTuple):
    """A row a text. Spans are in code points, and `lost` counts unknown or dropped characters."""

    ids: Rows
    starts: Rows
    ends: Rows
    lost: Ints

    @classmethod
    def of(cls, placements: list[Placement]) -> Placed:
        """Each placement's `discarded` must list all that is lost, as `place` does."""
        ids, starts, ends, lost = zip(*placements, strict=True)
        rows = Rows.of(ids)
        spans = (Rows(np.concatenate(column), rows.bounds) for column in (starts, ends))
        return cls(rows, next(spans), next(spans), lengths_of(lost))

    def replaced(self, placements: Mapping[int, Placement]) -> Placed:
        if not placements:
            return self
        rows = np.array(sorted(placements))
        new, lost = Placed.of([placements[row] for row in rows]), self.lost.copy()
        lost[rows] = new.lost
        ids, starts, ends = (a.replaced(rows, b) for a, b in zip(self[:3], new[:3], strict=True))
        return Placed(ids, starts, ends, lost)


def place(tokenizer: Tokenizer, text: str) -> Placement:
    """One text, by the tokenizer's own library."""
    cut = tokenizer.tokenize(text)
    return Placement(cut.ids, cut.starts, cut.ends, np.flatnonzero(cut.lost))


class PlacingEncoder:
    """A library's spans cost more than its ids, so tokens that spell a text are placed by size.

    `encode` raises `EngineFailed` if a fast engine turns out to differ from the library.
    """

    def __init__(self, tokenizer: Tokenizer, *, fast: bool = True) -> None:
        self._tokenizer = tokenizer
        self._library = self.name = tokenizer.describe()["library"]
        self._may_be_fast, self._characters_seen = fast, 0
        self._names = tokenizer.special_tokens
        normalizes = bool(tokenizer.describe()["normalizer"])
        self._unsplittable = {
            token.id
            for token in tokenizer.added_tokens
            if token.lstrip
            or token.rstrip
            or token.single_word
            or (normalizes and token.normalized)
        }

    def encode(self, strings: list[str]) -> Placed:
        ids = self._ids(strings)
        placed, spelled = self._by_size(Texts(strings), ids)
        others = np.flatnonzero(~spelled).tolist()
        return placed.replaced({row: place(self._tokenizer, strings[row]) for row in others})

    def _ids(self, strings: list[str]) -> Rows:
        self._characters_seen += sum(map(len, strings))
        is_worth_it = self._may_be_fast and self._characters_seen >= _LEAST_FAST_CHARACTERS
        engine = self._fast_engine if is_worth_it else None
        if not engine or (ids := self._between_names(engine, strings)) is None:
            return self._library_ids(strings)
        sample = np.arange(0, len(strings), _TEXTS_A_CHECK)
        if not _same(ids.take(sample), self._library_ids([strings[row] for row in sample])):
            raise EngineFailed(f"{engine.name} gave other ids than {self._library}")
        self.name = engine.name
        return ids

    def _library_ids(self, strings: list[str]) -> Rows:
        return Rows.of(self._tokenizer.encode_batch(strings))

    @cached_property
    def _fast_engine(self) -> BulkEncoder | None:
        engine = BulkEncoder(self._tokenizer)
        if engine.name == self._library:
            return None
        names = [name for name, i in self._names.items() if i not in self._unsplittable] or [""]
        trials = [f"{text}{name}{text}" for text in HARD_TEXTS for name in (names[0], names[-1])]
        trials += ["".join(names), " a\n".join(names)]
        ids = self._between_names(engine, trials)
        return engine if ids is not None and _same(ids, self._library_ids(trials)) else None

    def _between_names(self, engine: BulkEncoder, strings: list[str]) -> Rows | None:
        """An engine reads names as text, so it gets what lies between them. None if it cannot."""
        names = frozenset(self._names)
        split = [[part for _, part, _ in split_at_names(text, names)] for text in strings]
        name_ids = [self._names[name] for parts in split for name in parts[1::2]]
        if not self._unsplittable.isdisjoint(name_ids):
            return None
        between = engine.encode(Texts([text for parts in split for text in parts[::2]])).ids
        firsts = bounds_of((lengths_of(split) + 1) // 2)
        after_a_name = np.delete(between.bounds, firsts)
        values = np.insert(between.values, after_a_name, name_ids)
        return Rows(values, between.bounds[firsts] + firsts - np.arange(len(firsts)))

    def _by_size(self, texts: Texts, ids: Rows) -> tuple[Placed, Mask]:
        """Spans from the tokens' bytes, and the texts for which those are right."""
        used = np.bincount(ids.values) > 0
        tokens = self._tokenizer.vocabulary.lookup(np.flatnonzero(used).tolist())
        entry = (np.cumsum(used) - 1).take(ids.values)
        chunks = [b"" if token.kind == "unknown" else token.bytes for token in tokens]
        bounds = bounds_of(lengths_of(chunks))
        firsts, sizes = bounds.take(entry), np.diff(bounds).take(entry)
        if (excess := _sums(sizes, ids) - texts.utf8.lengths).any():
            is_spaced = np.array([chunk[:1] == b" " for chunk in chunks], bool).take(entry)
            added = self._added_spaces(ids, is_spaced, excess)
            firsts, sizes = firsts + added, sizes - added

        fits = _sums(sizes, ids) == texts.utf8.lengths
        sizes *= np.repeat(fits, ids.lengths)
        data = texts.utf8
        if not fits.all():
            data = Rows.cut(data.values, data.bounds[:-1], data.lengths * fits)
        spelt = Rows.cut(np.frombuffer(b"".join(chunks), np.uint8), firsts, sizes)
        spelled = fits & (data.count(spelt.values != data.values) == 0)
        starts, ends = covering_characters(
            data.values.tobytes(), spelt.bounds[:-1], spelt.bounds[1:]
        )
        before = np.repeat(bounds_of(lengths_of(texts.strings) * fits)[:-1], ids.lengths)
        spans = Rows(starts - before, ids.bounds), Rows(ends - before, ids.bounds)
        return Placed(ids, *spans, np.zeros(len(texts), np.int64)), spelled

    def _added_spaces(self, ids: Rows, is_spaced: Mask, excess: Ints) -> Mask:
        """SentencePiece's kind puts a space before a text, and some also after every added token."""
        first = np.zeros(len(ids.values), bool)
        first[ids.bounds[:-1][ids.lengths > 0]] = True
        is_added = np.isin(ids.values, [token.id for token in self._tokenizer.added_tokens])
        every = (first | np.roll(is_added, 1)) & is_spaced
        after_every = np.repeat(ids.count(every) == excess, ids.lengths)
        return every & (after_every | (first & np.repeat(excess == 1, ids.lengths)))


def _sums(values: Ints, like: Rows) -> Ints:
    return np.diff(bounds_of(values)[like.bounds])


def _same(first: Rows, second: Rows) -> bool:
    return np.array_equal(first.values, second.values) and np.array_equal(
        first.bounds, second.bounds
    )
