"""Bounded summaries of a stream. Each adds up to the same result in any order."""

from __future__ import annotations

from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from explorer.support.rows import Rows, bounds_of
from explorer.support.text import Ints

EVIDENCE = 20
_LEAST_COST = 16
"""Of a row in a sample, so that short and empty rows are bounded too."""


class Adds:
    """A dataclass that adds field by field."""

    def __add__(self, other: Self) -> Self:
        names = [each.name for each in fields(self)]  # type: ignore[arg-type]
        return type(self)(*(getattr(self, name) + getattr(other, name) for name in names))

    def after(self, documents: int) -> Self:
        """As if so many documents had come first: its sums by bucket move on."""
        arrays = {name: sums for name, sums in vars(self).items() if isinstance(sums, np.ndarray)}
        return replace(self, **{name: np.roll(a, documents) for name, a in arrays.items()})  # type: ignore[type-var]


@dataclass(frozen=True)
class Counts:
    """How often each whole number occurred."""

    keys: Ints
    counts: Ints

    @classmethod
    def of(cls, values: NDArray) -> Counts:
        if len(values) * 8 < values.max(initial=0):
            keys, counts = np.unique(values, return_counts=True)
            return cls(keys.astype(np.int64), counts)
        dense = np.zeros(int(values.max(initial=0)) + 1, np.int64)
        np.add.at(dense, values, 1)  # `bincount` would first copy them all to a wider type.
        keys = np.flatnonzero(dense)
        return cls(keys, dense[keys])

    def __add__(self, other: Counts) -> Counts:
        keys = np.concatenate([self.keys, other.keys])
        order = np.argsort(keys, kind="stable")
        firsts = np.flatnonzero(np.diff(keys[order], prepend=-1))
        counts = np.concatenate([self.counts, other.counts])[order]
        return Counts(keys[order][firsts], np.add.reduceat(counts, firsts))


@dataclass(frozen=True)
class Top:
    """The few greatest of some tuples."""

    items: tuple[Any, ...] = ()

    def __add__(self, other: Top) -> Top:
        return Top(tuple(sorted({*self.items, *other.items}, reverse=True)[:EVIDENCE]))


@dataclass(frozen=True)
class Examples:
    """For each key, the example that comes first in the corpus."""

    found: dict[int, tuple[int, str]] = field(default_factory=dict)

    def __add__(self, other: Examples) -> Examples:
        both = self.found.keys() & other.found.keys()
        earlier = {key: min(self.found[key], other.found[key]) for key in both}
        return Examples(self.found | other.found | earlier)


@dataclass(frozen=True)
class Sample:
    """A random sample: each row gets a random priority, and the lowest are kept within a budget."""

    priorities: NDArray[np.uint64]
    rows: Rows
    budget: int

    @classmethod
    def draw(
        cls, priorities: NDArray, values: NDArray, starts: Ints, lengths: Ints, budget: int
    ) -> Sample:
        order = np.argsort(priorities)
        kept = order[bounds_of(np.maximum(lengths[order], _LEAST_COST))[:-1] < budget]
        return cls(priorities[kept], Rows.cut(values, starts[kept], lengths[kept]), budget)

    @property
    def is_full(self) -> bool:
        return bool(np.maximum(self.rows.lengths, _LEAST_COST).sum() >= self.budget)

    @property
    def cutoff(self) -> np.uint64:
        """A row whose priority is above this cannot enter the sample."""
        return self.priorities[-1] if self.is_full else ~np.uint64(0)

    def within(self, budget: int) -> Sample:
        rows = self.rows
        return Sample.draw(self.priorities, rows.values, rows.bounds[:-1], rows.lengths, budget)

    def __add__(self, other: Sample) -> Sample:
        if not len(other.priorities):
            return self
        priorities = np.concatenate([self.priorities, other.priorities])
        return Sample(priorities, Rows.stacked([self.rows, other.rows]), self.budget).within(
            self.budget
        )


def scrambled(numbers: NDArray, salt: Any) -> NDArray[np.uint64]:
    """Random-looking numbers that depend on the given ones alone, not on their order: SplitMix64."""
    mixed = (numbers.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15) ^ salt
    mixed = (mixed ^ mixed >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ mixed >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return mixed ^ mixed >> np.uint64(31)
