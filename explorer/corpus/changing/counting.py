"""One pass over a corpus, in which each batch is encoded in every form."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from explorer.backends.bulk import BulkEncoder, EngineFailed
from explorer.backends.bulk.arrays import Encoded, Texts
from explorer.core.tokenizer import Tokenizer
from explorer.corpus.changing.changes import CHANGES, LETTERS_A_TYPO, check_changes
from explorer.corpus.changing.result import ORIGINAL, Robustness, Sums
from explorer.corpus.notes import describe_corpus, on_reading
from explorer.corpus.reading.sources import open_corpus
from explorer.corpus.results import for_each
from explorer.corpus.settings import Settings
from explorer.corpus.tallying.batches import Batch, Numbered, bundled, numbered
from explorer.corpus.tallying.replay import Replay
from explorer.corpus.tallying.summaries import scrambled
from explorer.corpus.tallying.tallies import check_group_count
from explorer.corpus.tallying.text import by_bucket
from explorer.errors import ExplorerError
from explorer.loading import Specs, load_all
from explorer.support.progress import Progress, reporting
from explorer.support.rows import lengths_of
from explorer.support.text import Ints

_BATCH_CHARACTERS = 500_000
_CHECKED_ONE_IN = 50
_CHECKED_CHARACTERS = 5000


def robustness(
    corpus: Any,
    tokenizers: Specs,
    *,
    changes: Iterable[str] | None = None,
    seed: int = 0,
    fast: bool = True,
    progress: Progress | bool | None = None,
    **reading: Any,
) -> Robustness:
    """Measure a corpus as it is and after each of some `CHANGES`, by default all.

    The corpus, its reading options and `fast` are as for `measure`.

    >>> robustness(["é"], "bytes", changes=["nfd"]).to_frame()[["change", "token_ratio", "lost"]]
      change  token_ratio  lost
    0    nfd          1.5   0.0
    """
    Settings(seed=seed)
    chosen = check_changes(changes)
    opened, loaded = open_corpus(corpus, **reading), load_all(tokenizers)
    sources, slow = numbered(opened), set() if fast else {each.name for each in loaded}
    with ExitStack() as stack:
        show = stack.enter_context(reporting(progress, "Measuring"))
        runs = Replay(stack).runs if fast else Numbered.runs
        while True:
            counted = _Pass({each.name: _Counter(each, each.name in slow) for each in loaded})
            batches = bundled((run for s in sources for run in runs(s)), _BATCH_CHARACTERS)
            for batch in map(Batch, batches):
                for _ in counted.forms(batch, chosen, seed):
                    show(counted.done, opened.size)
            if not (distrusted := {n for n, each in counted.counters.items() if each.distrusted}):
                break
            slow |= distrusted
    if not (groups := list(counted.groups)):
        raise ExplorerError("The corpus has no text. Check the files, and the field of a table.")
    described = describe_corpus(opened)
    notes = list(on_reading(described, groups, counted.blanks, counted.lacking))
    if "typos" in chosen:
        notes.append(f"Typos drop, double or swap about one letter in {LETTERS_A_TYPO}, by a seed.")
    sums = {name: counter.sums for name, counter in counted.counters.items()}
    engines = {name: "; ".join(sorted(each.engines)) for name, each in counted.counters.items()}
    return Robustness(
        loaded, counted.failures, notes, sums, groups, chosen, seed, described, engines
    )


class _Form(NamedTuple):
    """A batch after a change. Only the documents that differ need encoding again."""

    change: str
    rows: Ints
    texts: Texts
    characters: Ints

    @classmethod
    def of(cls, batch: Batch, change: str, seed: int) -> _Form:
        before = batch.texts.strings
        if change == ORIGINAL:
            return cls(change, np.arange(len(before)), batch.texts, lengths_of(before))
        after = CHANGES[change].apply(before, scrambled(batch.keys, np.uint64(seed)))
        rows = np.flatnonzero(list(map(str.__ne__, before, after)))
        return cls(change, rows, Texts([after[row] for row in rows.tolist()]), lengths_of(after))


class _Counter:
    def __init__(self, tokenizer: Tokenizer, slow: bool) -> None:
        self.tokenizer = tokenizer
        self.sums: dict[tuple[str, str], Sums] = {}
        """By group and change."""
        self.engines: set[str] = set()
        self.distrusted = False
        self._encoder = BulkEncoder(tokenizer, fast=not slow, expected=0)
        self._original = np.zeros((3, 0), np.int64)

    def count(self, batch: Batch, form: _Form) -> None:
        try:
            if not self.distrusted:
                self._count(batch, form)
        except EngineFailed:
            self.distrusted = True

    def _encode(self, texts: Texts) -> Encoded:
        encoded = self._encoder.encode(texts)
        self.engines.add(self._encoder.name)
        self._encoder.check(
            [text[:_CHECKED_CHARACTERS] for text in texts.strings[::_CHECKED_ONE_IN]]
        )
        return encoded

    def _count(self, batch: Batch, form: _Form) -> None:
        if form.change == ORIGINAL:
            self._original = np.zeros((3, len(form.rows)), np.int64)
        amounts = self._original if form.change == ORIGINAL else self._original.copy()
        tokens, lost, changed = amounts
        if len(form.rows):
            encoded = self._encode(form.texts)
            tokens[form.rows], lost[form.rows] = encoded.ids.lengths, encoded.lost.lengths
            changed[form.rows] = form.change != ORIGINAL
        for group, own in batch.groups.items():
            keys, key = batch.keys[own], (group, form.change)
            totals = (int(amount[own].sum()) for amount in (changed, form.characters, lost))
            sums = Sums(by_bucket(keys, np.ones(len(keys))), by_bucket(keys, tokens[own]), *totals)
            self.sums[key] = self.sums[key].plus(sums) if key in self.sums else sums


@dataclass
class _Pass:
    counters: dict[str, _Counter]
    groups: dict[str, None] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)
    lacking: list[str] = field(default_factory=list)
    blanks: int = 0
    done: int = 0

    def forms(self, batch: Batch, changes: list[str], seed: int) -> Iterator[None]:
        """Count a batch in each form, with a pause after each so that the work can be stopped."""
        self.groups |= dict.fromkeys(batch.groups)
        check_group_count(len(self.groups))
        self.blanks, self.lacking = self.blanks + batch.blanks, self.lacking + batch.lacking
        tokenizers = [counter.tokenizer for counter in self.counters.values()]
        for change in (ORIGINAL, *changes) if batch.groups else ():
            count = partial(self._count, batch, _Form.of(batch, change, seed))
            for_each(tokenizers, count, self.failures)
            yield
        self.done += batch.progress
        yield

    def _count(self, batch: Batch, form: _Form, tokenizer: Tokenizer) -> None:
        self.counters[tokenizer.name].count(batch, form)
