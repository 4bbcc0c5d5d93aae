"""Many texts' ids with their spans, where special tokens' names count as tokens."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from explorer.backends.bulk import HARD_TEXTS, BulkEncoder, EngineFailed
from explorer.backends.bulk.arrays import Texts
from explorer.backends.bulk.sizes import spans_by_size
from explorer.backends.common.added_tokens import any_of
from explorer.core.placement import Placement
from explorer.core.tokenizer import Tokenizer
from explorer.support.rows import Rows, bounds_of, lengths_of
from explorer.support.text import Ints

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


def place(tokenizer: Tokenizer, text: str, *, parse_special: bool = True) -> Placement:
    """One text, by the tokenizer's own library."""
    cut = tokenizer.tokenize(text, parse_special=parse_special)
    return Placement(cut.ids, cut.starts, cut.ends, np.flatnonzero(cut.lost))


def place_all(
    tokenizer: Tokenizer, strings: list[str], ids: Rows, *, parse_special: bool = True
) -> Placed:
    """Texts whose ids are known. The library is asked only about those that they do not spell."""
    starts, ends, spelled = spans_by_size(tokenizer, Texts(strings), ids)
    others = np.flatnonzero(~spelled).tolist()
    return Placed(ids, starts, ends, np.zeros(len(strings), np.int64)).replaced(
        {row: place(tokenizer, strings[row], parse_special=parse_special) for row in others}
    )


class PlacingEncoder:
    """`encode` raises `EngineFailed` if a fast engine turns out to differ from the library."""

    def __init__(self, tokenizer: Tokenizer, *, fast: bool = True) -> None:
        self._tokenizer = tokenizer
        self._library = self.name = tokenizer.describe()["library"]
        self._may_be_fast, self._characters_seen = fast, 0
        self._names = tokenizer.special_tokens
        any_name = any_of(frozenset(self._names)).pattern if self._names else "(?!)"
        self._at_names = re.compile(f"({any_name})")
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
        return place_all(self._tokenizer, strings, self._ids(strings))

    def _ids(self, strings: list[str]) -> Rows:
        self._characters_seen += sum(map(len, strings))
        is_worth_it = self._may_be_fast and self._characters_seen >= _LEAST_FAST_CHARACTERS
        engine = self._fast_engine if is_worth_it else None
        if not engine or (ids := self._between_names(engine, strings)) is None:
            return self._library_ids(strings)
        sample = np.arange(0, len(strings), _TEXTS_A_CHECK)
        if not ids.take(sample).equals(self._library_ids([strings[row] for row in sample])):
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
        return engine if ids is not None and ids.equals(self._library_ids(trials)) else None

    def _between_names(self, engine: BulkEncoder, strings: list[str]) -> Rows | None:
        """An engine reads names as text, so it gets what lies between them. None if it cannot."""
        split = list(map(self._at_names.split, strings))
        name_ids = [self._names[name] for parts in split for name in parts[1::2]]
        if not self._unsplittable.isdisjoint(name_ids):
            return None
        places: dict[str, int] = {}  # A template's own text comes again in every conversation.
        rows = [places.setdefault(text, len(places)) for parts in split for text in parts[::2]]
        between = engine.encode(Texts(list(places))).ids.take(np.array(rows, np.int64))
        firsts = bounds_of((lengths_of(split) + 1) // 2)
        after_a_name = np.delete(between.bounds, firsts)
        values = np.insert(between.values, after_a_name, name_ids)
        return Rows(values, between.bounds[firsts] + firsts - np.arange(len(firsts)))
