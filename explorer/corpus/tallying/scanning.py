"""One streaming pass over documents, which fills tallies that add up."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial

from explorer.backends.bulk import BulkEncoder, EngineFailed
from explorer.backends.bulk.arrays import Encoded
from explorer.core.tokenizer import Tokenizer
from explorer.corpus.tallying.batches import BATCH_CHARACTERS, Batch, Run, bundled, in_series
from explorer.corpus.tallying.sampled import Passages, SampledTally, tally_sample
from explorer.corpus.tallying.tallies import Tallies, add_each, check_group_count
from explorer.corpus.tallying.text import tally_text
from explorer.corpus.tallying.tokens import tally_tokens
from explorer.errors import ExplorerError
from explorer.support import memory
from explorer.support.rows import no_values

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
    is_whole: bool = True
    """False for a shard, whose sample is not yet the corpus's."""

    @property
    def batch_characters(self) -> int:
        """A few batches gain more from touching less memory than from their size."""
        is_small = 0 < self.expected < 10 * BATCH_CHARACTERS
        return BATCH_CHARACTERS // 2 if is_small else BATCH_CHARACTERS


def scan(
    runs: Iterable[Run],
    tokenizers: Sequence[Tokenizer],
    plan: Plan,
    advance: Callable[[int], None] = lambda amount: None,
) -> Tallies:
    """While the caller's thread reads a batch, others encode the last and count the one before."""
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
                add_each(tallies.text, tally_text(batch, plan.seed, tallies.text))
        passages = Passages(tallies.text)
        busy += [pool.submit(c.guarded, partial(c.sample, passages)) for c in counters]
        wait()
        for work in [pool.submit(c.guarded, partial(c.finish, passages)) for c in counters]:
            work.result()
    return tallies


class _Counter:
    """Counts for one tokenizer. What goes wrong is noted, so that the others carry on."""

    def __init__(self, tokenizer: Tokenizer, plan: Plan, tallies: Tallies) -> None:
        self._tokenizer, self._plan, self._tallies = tokenizer, plan, tallies
        self._own = tallies.tokens[tokenizer.name]
        self._encoder: BulkEncoder | None = None
        self._uncounted: list[Job] = []
        self._passage_ids = no_values(0)
        self._sampled: dict[str, SampledTally] = {}

    def prepare(self, batch: Batch) -> None:
        if batch.groups and (encoder := self._encoder):
            encoder.prepare(batch.texts)

    def jobs(self, batch: Batch) -> list[Job]:
        """They can run at once, but must all end before more are asked for."""
        counting, self._uncounted = self._uncounted, []
        return [partial(self._encode, batch), *counting] if batch.groups else counting

    def sample(self, passages: Passages) -> None:
        self._passage_ids = self._tokenizer.encode_rows(passages.texts)
        if self._plan.is_whole and not self._plan.exact:
            self._sampled = passages.tally(self._tokenizer, self._passage_ids)

    def finish(self, passages: Passages) -> None:
        for count in self._uncounted:
            count()
        self._tallies.note_sampled(self._tokenizer.name, self._sampled)
        if self._encoder:
            self._encoder.check(passages.texts, self._passage_ids)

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
                ids = encoded.ids.part(own.start, own.stop)
                sampled = tally_sample(self._tokenizer, batch.texts.strings[own], ids)
                counted[group] = replace(counted[group], sampled=sampled)
        add_each(self._own, counted)

    def guarded(self, work: Job) -> None:
        name = self._tokenizer.name
        try:
            if name not in self._tallies.failures:
                work()
        except ExplorerError as error:
            self._tallies.failures[name] = str(error)
        except EngineFailed as error:
            self._tallies.distrusted[name] = str(error)
