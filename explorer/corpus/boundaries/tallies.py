"""What is counted of a tokenizer's cuts, and the measures that follow from it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from explorer.corpus.boundaries.cuts import Joined
from explorer.corpus.measures import Measure
from explorer.corpus.tallying.summaries import EVIDENCE, Top
from explorer.support.text import Ints


class Share(NamedTuple):
    """A measure that is one sum over another."""

    measure: Measure
    top: str
    bottom: str


SHARES = {
    "recall": Share(Measure("Recall", ".3f", "most"), "hits", "boundaries"),
    "precision": Share(Measure("Precision", ".3f", "most"), "hits", "cuts"),
    "f1": Share(Measure("F1", ".3f", "most"), "twice_hits", "boundaries_and_cuts"),
    "uncut": Share(Measure("Words with no cut", ".0%"), "uncut", "listed"),
    "whole_identifiers": Share(
        Measure("Whole identifiers", ".0%", "most"), "whole_identifiers", "identifiers"
    ),
    "identifier_tokens": Share(
        Measure("Tokens per identifier", ".2f", "least"), "identifier_tokens", "identifiers"
    ),
    "indent_tokens": Share(
        Measure("Tokens per indent", ".2f", "least"), "indent_tokens", "indents"
    ),
}


class Example(NamedTuple):
    """A word or a line, with places counted from its start."""

    badness: tuple[int, ...]
    text: str
    boundaries: tuple[int, ...]
    cuts: tuple[int, ...]
    found: tuple[int, ...]
    """The boundaries that count as cut."""


class Marks(NamedTuple):
    """The same as an `Example` has, for a whole batch."""

    boundaries: Ints
    cuts: Ints
    found: Ints


@dataclass
class CutTally:
    """Of one tokenizer on one group."""

    sums: dict[str, Ints] = field(default_factory=dict)
    """Each has a sum for each bootstrap bucket. `units` counts what is resampled."""
    worst: dict[str, Top] = field(default_factory=dict)
    """Examples, by the measure that they lower."""
    patterns: Counter[tuple[int, tuple[int, ...]]] = field(default_factory=Counter)
    """Of numbers: how many have each length and cuts."""

    def __add__(self, other: CutTally) -> CutTally:
        names, measures = self.sums | other.sums, self.worst | other.worst
        return CutTally(
            {name: self.sums.get(name, 0) + other.sums.get(name, 0) for name in names},  # type: ignore[misc]
            {m: self.worst.get(m, Top()) + other.worst.get(m, Top()) for m in measures},
            self.patterns + other.patterns,
        )


@dataclass(frozen=True)
class Marked:
    """Some texts of one group, whose true boundaries are known."""

    group: str
    joined: Joined
    are_words: bool
    tally: Callable[[Ints], CutTally]
    """Of a tokenizer's cuts in them."""


def worst_spans(joined: Joined, spans: tuple[Ints, Ints], marks: Marks, *badness: Ints) -> Top:
    """The distinct spans that are worst by the first amount, then by the next."""
    bad = np.flatnonzero(badness[0] > 0)
    found: dict[str, Example] = {}
    for at in bad[np.lexsort([-amount[bad] for amount in reversed(badness)])]:
        start, end = int(spans[0][at]), int(spans[1][at])
        if (text := joined.text[start:end]) not in found:
            inside = (_between(places, start, end) for places in marks)
            found[text] = Example(tuple(int(amount[at]) for amount in badness), text, *inside)
        if len(found) == EVIDENCE:
            break
    return Top() + Top(tuple(found.values()))


def count_between(places: Ints, starts: Ints, ends: Ints) -> Ints:
    """How many of some sorted places lie strictly inside each span."""
    return places.searchsorted(ends) - places.searchsorted(starts, "right")


def _between(places: Ints, start: int, end: int) -> tuple[int, ...]:
    inside = places[places.searchsorted(start, "right") : places.searchsorted(end)]
    return tuple((inside - start).tolist())
