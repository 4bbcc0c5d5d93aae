"""Which groups are translations of one another, and what the same content costs in each."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import regex

from explorer.corpus.reading.line_for_line import are_languages
from explorer.corpus.settings import Settings
from explorer.corpus.statistics import (
    FEWEST_DOCUMENTS,
    NO_INTERVAL,
    Bootstrap,
    Interval,
    gini,
    interval,
)
from explorer.corpus.tallying.tallies import Tallies
from explorer.corpus.tallying.text import TextTally

_LEAST_CORRELATION = 0.6
_LEAST_T = 4
"""Student's t of a correlation. Among ten documents, chance passes it once in 500 times."""
_MOST_SPREAD = 0.25
_MOST_SHARED_WORDS = 0.3
_TOO_LONG_TO_COMPARE = 100_000
_WORDS_FROM_BYTES = 20_000
_WORD = regex.compile(r"[\p{L}\p{M}]+")


@dataclass(frozen=True)
class Translations:
    tallies: Tallies
    settings: Settings
    kept_apart: bool
    """Whether each group came as a file or a list of its own, and not from a table's column."""

    @cached_property
    def base(self) -> str:
        return self.settings.base_among(list(self.tallies.text))

    @cached_property
    def groups(self) -> list[str]:
        """The base and its translations, or nothing if it has none."""
        texts, stated = self.tallies.text, self.settings.parallel
        base, named = texts[self.base], self.kept_apart and are_languages(texts)
        groups = [
            group
            for group, text in texts.items()
            if text.paired_documents.sum() == base.paired_documents.sum()
            and (text is base or (_shown(base, text, named) if stated is None else stated))
        ]
        return groups if len(groups) > 1 else []

    @property
    def are_checked(self) -> bool:
        return not self.settings.parallel and _can_compare(self.tallies.text[self.base])

    def premium(self, name: str, group: str) -> Interval:
        own = self.tallies.tokens[name]
        if group not in self.groups:
            return NO_INTERVAL
        return self._lines.ratio(own[group].paired_tokens, own[self.base].paired_tokens)

    def gini(self, name: str) -> Interval:
        own = self.tallies.tokens[name]
        costs = [self._lines.sums(own[group].paired_tokens) for group in self.groups]
        return interval(gini(np.array(costs))) if costs else NO_INTERVAL

    @cached_property
    def _lines(self) -> Bootstrap:
        """Draws a line in every language at once, or none if their buckets do not match."""
        first, *others = (self.tallies.text[group].paired_documents for group in self.groups)
        in_step = all(np.array_equal(first, other) for other in others)
        return Bootstrap(first if in_step else np.zeros_like(first), self.settings.seed)


def _shown(a: TextTally, b: TextTally, named: bool) -> bool:
    """Whether two groups of as many documents are translations, document for document.

    For groups that are `named` as languages, it is enough that their lengths keep one ratio or
    rise and fall together. Others must do the latter beyond chance, and in other words: an answer
    grows with its question too.
    """
    filled = a.paired_documents > 0
    documents = a.paired_documents[filled]
    if a.bytes.sum() > _TOO_LONG_TO_COMPARE * a.documents.sum():
        return named and bool(a.line_breaks.sum() == b.line_breaks.sum())
    if len(documents) == 1:
        return named and bool(a.line_breaks.sum() == b.line_breaks.sum() >= FEWEST_DOCUMENTS)
    if not len(documents) or not np.array_equal(a.paired_documents, b.paired_documents):
        return False
    first, second = (np.log1p(tally.paired_characters[filled] / documents) for tally in (a, b))
    is_varied = _can_compare(a) and np.ptp(first) and np.ptp(second)
    correlation = np.corrcoef(first, second)[0, 1] if is_varied else 0
    if named:
        spread = np.std(first - second) * math.sqrt(documents.mean())
        return bool(spread <= _MOST_SPREAD or correlation >= _LEAST_CORRELATION)
    beyond_chance = _LEAST_T / math.sqrt(_LEAST_T**2 + len(documents) - 2)
    return bool(correlation >= max(_LEAST_CORRELATION, beyond_chance)) and _in_other_words(a, b)


def _can_compare(text: TextTally) -> bool:
    documents = text.documents.sum()
    return bool(FEWEST_DOCUMENTS <= documents >= text.bytes.sum() / _TOO_LONG_TO_COMPARE)


def _in_other_words(a: TextTally, b: TextTally) -> bool:
    ours, theirs = (_WORD.findall(" ".join(t.passages(_WORDS_FROM_BYTES)).lower()) for t in (a, b))
    return sum(map(set(ours).__contains__, theirs)) < _MOST_SHARED_WORDS * len(theirs)
