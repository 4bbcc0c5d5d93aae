"""Scoring words one by one, against morphemes or against groups of digits."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from explorer.corpus.boundaries.cuts import Joined
from explorer.corpus.boundaries.tallies import CutTally, Marked, Marks, count_between, worst_spans
from explorer.corpus.tallying.text import by_bucket
from explorer.support.rows import Rows, lengths_of
from explorer.support.text import Ints, ints

Word = tuple[str, tuple[int, ...]]
"""With the places of its true boundaries."""

_BATCH_WORDS = 50_000


@dataclass(frozen=True)
class Words:
    """Distinct words, and how often each occurs."""

    counts: Counter[Word]
    first_key: int
    leading_space: bool

    @cached_property
    def joined(self) -> Joined:
        space = " " if self.leading_space else ""
        return Joined([space + text for text, _ in self.counts])

    @cached_property
    def spans(self) -> tuple[Ints, Ints]:
        return self.joined.starts[:-1] + int(self.leading_space), self.joined.starts[1:] - 1

    @cached_property
    def weights(self) -> Ints:
        return ints(list(self.counts.values()))

    @cached_property
    def boundaries(self) -> Ints:
        own = [places for _, places in self.counts]
        return Rows.of(own).values + np.repeat(self.spans[0], lengths_of(own))

    def marks(self, cuts: Ints) -> Marks:
        return Marks(
            self.boundaries, cuts, np.intersect1d(cuts, self.boundaries, assume_unique=True)
        )

    def tally(self, cuts: Ints, *, with_uncut: bool = False) -> CutTally:
        """A word that is one token says nothing of morphemes, and is left out."""
        marks = self.marks(cuts)
        true, made, hits = (count_between(places, *self.spans) for places in marks)
        scored = np.full(len(made), True) if with_uncut else made > 0
        amounts = {"words": scored, "boundaries": true * scored, "cuts": made, "hits": hits}
        amounts |= {} if with_uncut else {"uncut": ~scored, "listed": np.ones(len(made))}
        keys = self.first_key + np.arange(len(made))
        sums = {name: by_bucket(keys, amount * self.weights) for name, amount in amounts.items()}
        missed, extra = true * scored - hits, made - hits
        worst_by = partial(worst_spans, self.joined, self.spans, marks)
        worst = {
            "recall": worst_by(missed, self.weights, extra),
            "precision": worst_by(extra, self.weights, missed),
            "uncut": worst_by(true * ~scored, self.weights),
        }
        return CutTally(sums | {"units": by_bucket(keys, np.ones(len(keys)))}, worst)


def marked_words(
    found: Iterable[tuple[str, list[Word]]],
    leading_space: bool,
    tally: Callable[[Words, Ints], CutTally],
) -> Iterator[Marked]:
    """Words, given after the name of their group, in batches."""
    held: defaultdict[str, Counter[Word]] = defaultdict(Counter)
    done: Counter[str] = Counter()

    def batches() -> Iterator[Marked]:
        for group, counts in held.items():
            words = Words(counts, done[group], leading_space)
            done[group] += len(counts)
            yield Marked(group, words.joined, True, partial(tally, words))
        held.clear()

    for group, words in found:
        if words:
            held[group].update(words)
        if sum(map(len, held.values())) >= _BATCH_WORDS:
            yield from batches()
    yield from batches()
