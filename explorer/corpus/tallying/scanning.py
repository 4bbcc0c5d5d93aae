"""One streaming pass over documents, which fills tallies that add up."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from explorer import limits
from explorer.backends.bulk import BulkEncoder, EngineFailed
from explorer.backends.bulk.arrays import Encoded
from explorer.core.tokenizer import Tokenizer
from explorer.corpus.tallying.batches import BATCH_CHARACTERS, Batch, Run, bundled, in_series
from explorer.corpus.tallying.sampled import tally_sample
from explorer.corpus.tallying.text import TextTally, tally_text
from explorer.corpus.tallying.tokens import TokenTally, tally_tokens
from explorer.errors import ExplorerError
from explorer.support import memory

_CHECKED_BYTES = 100_000
_BATCHES_BETWEEN_TRIMS = 10

Job = Callable[[], None]


@dataclass(frozen=True)
class Plan:
    seed: int = 0
    exact: bool = False
    slow: frozenset[str] = frozenset()
    """The tokenizers that must use their own library."""
    expected: int = 0
    """The bytes that are known to come."""
    by_column: bool = False
    """Groups come from a table's column."""

    @property
    def batch_characters(self) -> int:
        """A few batches gain more from touching less memory than from their size."""
        is_small = 0 < self.expected < 10 * BATCH_CHARACTERS
        return BATCH_CHARACTERS // 2 if is_small else BATCH_CHARACTERS


@dataclass
class Tallies:
    text: dict[str, TextTally] = field(default_factory=dict)
    """By group."""
    tokens: dict[str, dict[str, TokenTally]] = field(default_factory=lambda: defaultdict(dict))
    """By tokenizer, then by group."""
    blanks: int = 0
    lacking: list[str] = field(default_factory=list)
    """For each source that has them, where the records without the field are."""
    engines: set[tuple[str, str]] = field(default_factory=set)
    failures: dict[str, str] = field(default_factory=dict)
    """Why a tokenizer could not be measured."""
    distrusted: dict[str, str] = field(default_factory=dict)
    """Why a tokenizer's fast engine must not be used."""

    def follow(self, earlier: Tallies) -> None:
        """Count each group's documents on from those of the earlier tallies."""
        by_group: list[dict[str, Any]] = [self.text, *self.tokens.values()]
        for group in self.text.keys() & earlier.text.keys():
            documents = int(earlier.text[group].documents.sum())
            for own in by_group:
                if group in own:
                    own[group] = own[group].after(documents)

    def add(self, other: Tallies) -> None:
        _add_each(self.text, other.text)
        check_group_count(len(self.text))
        for name, groups in other.tokens.items():
            _add_each(self.tokens[name], groups)
        self.blanks += other.blanks
        self.lacking += other.lacking
        self.engines |= other.engines
        self.failures |= other.failures
        self.distrusted |= other.distrusted


def scan(
    runs: Iterable[Run],
    tokenizers: Sequence[Tokenizer],
    plan: Plan,
    advance: Callable[[int], None] = lambda amount: None,
    once_read: Callable[[Tallies], None] = lambda tallies: None,
) -> Tallies:
    """While the caller's thread reads a batch, others encode the last and count the one before.

    `once_read` gets the tallies when those of the text are whole, and works while the rest end.
    """
    tallies, runs = Tallies(), in_series(runs) if plan.by_column else runs
    counters = [_Counter(tokenizer, plan, tallies) for tokenizer in tokenizers]
    # A thread too many would hold a batch's worth of freed memory in a heap of its own.
    with ThreadPoolExecutor(min(2 * len(counters), os.cpu_count() or 1)) as pool:
        busy: list[Future[None]] = []
        pending = 0

        def wait() -> None:
            for work in busy:
                work.result()
            advance(pending)

        for number, batch in enumerate(map(Batch, bundled(runs, plan.batch_characters)), 1):
            check_group_count(len(tallies.text.keys() | batch.groups))
            tallies.blanks += batch.blanks
            tallies.lacking += batch.lacking
            for counter in counters:
                counter.prepare(batch)
            wait()
            if tallies.distrusted or len(tallies.failures) == len(counters):
                return tallies
            if number % _BATCHES_BETWEEN_TRIMS == 0:
                memory.give_back()
            busy = [pool.submit(c.guarded, job) for c in counters for job in c.jobs(batch)]
            pending = batch.progress
            if batch.groups:
                _add_each(tallies.text, tally_text(batch, plan.seed, tallies.text))
        once_read(tallies)
        wait()
        share = _CHECKED_BYTES // max(1, len(tallies.text))
        sample = [text for tally in tallies.text.values() for text in tally.passages(share)]
        busy = [pool.submit(c.guarded, job) for c in counters for job in c.last_jobs(sample)]
        pending = 0
        wait()
    return tallies


class _Counter:
    """Counts for one tokenizer. What goes wrong is noted, so that the others carry on."""

    def __init__(self, tokenizer: Tokenizer, plan: Plan, tallies: Tallies) -> None:
        self._tokenizer, self._plan, self._tallies = tokenizer, plan, tallies
        self._own = tallies.tokens[tokenizer.name]
        self._encoder: BulkEncoder | None = None
        self._uncounted: list[Job] = []

    def prepare(self, batch: Batch) -> None:
        if batch.groups and (encoder := self._encoder):
            encoder.prepare(batch.texts)

    def jobs(self, batch: Batch) -> list[Job]:
        """They can run at once, but must all end before more are asked for."""
        counting, self._uncounted = self._uncounted, []
        return [partial(self._encode, batch), *counting] if batch.groups else counting

    def last_jobs(self, sample: list[str]) -> list[Job]:
        return [partial(self._encoder.check, sample), *self._uncounted] if self._encoder else []

    def _encode(self, batch: Batch) -> None:
        if not self._encoder:
            fast = self._tokenizer.name not in self._plan.slow
            self._encoder = BulkEncoder(self._tokenizer, fast=fast, expected=self._plan.expected)
        self._uncounted.append(partial(self._count, batch, self._encoder.encode(batch.texts)))
        self._tallies.engines.add((self._tokenizer.name, self._encoder.name))

    def _count(self, batch: Batch, encoded: Encoded) -> None:
        counted = tally_tokens(batch, encoded, self._plan.seed, self._own)
        if self._plan.exact:
            for group, own in batch.groups.items():
                sampled = tally_sample(self._tokenizer, batch.texts.strings[own])
                counted[group] = replace(counted[group], sampled=sampled)
        _add_each(self._own, counted)

    def guarded(self, work: Job) -> None:
        name = self._tokenizer.name
        try:
            if name not in self._tallies.failures:
                work()
        except ExplorerError as error:
            self._tallies.failures[name] = str(error)
        except EngineFailed as error:
            self._tallies.distrusted[name] = str(error)


def _add_each(total: dict[str, Any], more: Mapping[str, Any]) -> None:
    for key, tally in more.items():
        total[key] = total[key] + tally if key in total else tally


def check_group_count(count: int) -> None:
    remedy = "Group by something with fewer values."
    limits.check(count, limits.CORPUS_GROUPS, "This corpus", "groups or more", remedy)
