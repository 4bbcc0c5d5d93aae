"""One pass over a corpus, in which each batch is encoded in every form."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from explorer.backends.bulk import BulkEncoder
from explorer.backends.bulk.arrays import Texts, lengths_of
from explorer.core.tokenizer import Tokenizer
from explorer.corpus.changing.changes import CHANGES, LETTERS_A_TYPO, check_changes
from explorer.corpus.changing.result import ORIGINAL, Robustness, Sums
from explorer.corpus.notes import describe_corpus, on_reading
from explorer.corpus.reading.sources import open_corpus
from explorer.corpus.results import for_each
from explorer.corpus.settings import Settings
from explorer.corpus.tallying.batches import Batch, bundled, numbered
from explorer.corpus.tallying.scanning import check_group_count
from explorer.corpus.tallying.summaries import scrambled
from explorer.corpus.tallying.text import by_bucket
from explorer.errors import ExplorerError
from explorer.loading import Specs, load_all
from explorer.support.progress import Progress, reporting
from explorer.support.text import Ints

_BATCH_CHARACTERS = 500_000


def robustness(
    corpus: Any,
    tokenizers: Specs,
    *,
    changes: Iterable[str] | None = None,
    seed: int = 0,
    progress: Progress | bool | None = None,
    **reading: Any,
) -> Robustness:
    """Measure a corpus as it is and after each of some `CHANGES`, by default all.

    >>> robustness(["é"], "bytes", changes=["nfd"]).to_frame()[["change", "token_ratio", "lost"]]
      change  token_ratio  lost
    0    nfd          1.5   0.0
    """
    Settings(seed=seed)
    chosen = check_changes(changes)
    opened, loaded = open_corpus(corpus, **reading), load_all(tokenizers)
    counters = {each.name: _Counter(each) for each in loaded}
    failures: dict[str, str] = {}
    groups: dict[str, None] = {}
    lacking: list[str] = []
    blanks = done = 0
    runs = (run for source in numbered(opened) for run in source.runs())
    with reporting(progress, "Measuring") as show:
        for batch in map(Batch, bundled(runs, _BATCH_CHARACTERS)):
            groups |= dict.fromkeys(batch.groups)
            check_group_count(len(groups))
            blanks, lacking = blanks + batch.blanks, lacking + batch.lacking
            for change in (ORIGINAL, *chosen) if batch.groups else ():
                form = _Form.of(batch, change, seed)
                for_each(loaded, partial(_count, counters, batch, form), failures)
                show(done, opened.size)
            show(done := done + batch.progress, opened.size)
    if not groups:
        raise ExplorerError("The corpus has no text. Check the files, and the field of a table.")
    described = describe_corpus(opened)
    notes = list(on_reading(described, list(groups), blanks, lacking))
    if "typos" in chosen:
        notes.append(f"Typos drop, double or swap about one letter in {LETTERS_A_TYPO}, by a seed.")
    sums = {name: counter.sums for name, counter in counters.items()}
    return Robustness(sums, loaded, list(groups), chosen, seed, described, failures, notes)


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
    def __init__(self, tokenizer: Tokenizer) -> None:
        self.sums: dict[tuple[str, str], Sums] = {}
        """By group and change."""
        self._encoder = BulkEncoder(tokenizer, fast=False)
        self._original = np.zeros((3, 0), np.int64)

    def count(self, batch: Batch, form: _Form) -> None:
        if form.change == ORIGINAL:
            self._original = np.zeros((3, len(form.rows)), np.int64)
        amounts = self._original if form.change == ORIGINAL else self._original.copy()
        tokens, lost, changed = amounts
        if len(form.rows):
            encoded = self._encoder.encode(form.texts)
            tokens[form.rows], lost[form.rows] = encoded.ids.lengths, encoded.lost.lengths
            changed[form.rows] = form.change != ORIGINAL
        for group, own in batch.groups.items():
            keys, key = batch.keys[own], (group, form.change)
            totals = (int(amount[own].sum()) for amount in (changed, form.characters, lost))
            sums = Sums(by_bucket(keys, np.ones(len(keys))), by_bucket(keys, tokens[own]), *totals)
            self.sums[key] = self.sums[key].plus(sums) if key in self.sums else sums


def _count(counters: dict[str, _Counter], batch: Batch, form: _Form, tokenizer: Tokenizer) -> None:
    counters[tokenizer.name].count(batch, form)
