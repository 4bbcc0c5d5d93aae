"""Counting and checking batches of conversations with each tokenizer."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from explorer.backends.bulk import EngineFailed
from explorer.backends.bulk.placed import PlacingEncoder
from explorer.core.tokenizer import Tokenizer
from explorer.corpus.tallying.sharding import in_order
from explorer.errors import ExplorerError
from explorer.prompts.chat.faults import Fault
from explorer.prompts.chat.formats import ChatFormat
from explorer.prompts.chat.labels import label
from explorer.prompts.chat.layout import Layout, lay_out_all
from explorer.prompts.chat.messages import Chat
from explorer.prompts.chat_data.rows import Batch
from explorer.support.text import Ints
from explorer.support.worker import StoppedError

COUNTS = ("tokens", "template_tokens", "loss_tokens", "loss_tokens_kept", "reasoning_dropped")
UNREADABLE, REFUSED = "not a conversation", "refused by the template"
_UNENCODABLE = "refused by the tokenizer"
SKIPPING = (UNREADABLE, REFUSED, _UNENCODABLE)
"""The causes that leave a row uncounted."""
_STOPS_IN_A_ROW = 3  # After so many, it is the template that is at fault, and not the rows.
_BATCHES_AHEAD = 3


class Formats(NamedTuple):
    without_tools: ChatFormat
    with_tools: ChatFormat

    def of(self, chat: Chat) -> ChatFormat:
        return self.without_tools if chat.variables.get("tools") is None else self.with_tools


class Plan(NamedTuple):
    formats: Mapping[str, Formats]
    """By tokenizer."""
    context: int
    fast: bool


@dataclass
class Tally:
    """Of one tokenizer."""

    tables: list[Ints] = field(default_factory=list)
    """A row a conversation: its source, its line, and then the `COUNTS`."""
    faults: list[tuple[int, int, Fault]] = field(default_factory=list)
    """Each after its source and line."""
    engines: set[str] = field(default_factory=set)
    failure: str | None = None
    distrusted: str | None = None
    """Why a fast engine's ids cannot be used."""

    def add(self, later: Tally) -> None:
        self.tables += later.tables
        self.faults += later.faults
        self.engines |= later.engines
        self.failure = self.failure or later.failure
        self.distrusted = self.distrusted or later.distrusted


def tally(
    batches: Iterable[Batch],
    tokenizers: Sequence[Tokenizer],
    plan: Plan,
    advance: Callable[[int], None] = lambda amount: None,
) -> dict[str, Tally]:
    """While one batch is encoded here, the worker fills in the templates of the next."""
    counters = [_Counter(tokenizer, plan) for tokenizer in tokenizers]
    tasks = ((counter, batch) for batch in batches for counter in counters)
    with (
        # The second thread has its batch ready when the worker has done the first's.
        ThreadPoolExecutor(2) as threads,
        closing(in_order(threads, _laid_out, tasks, _BATCHES_AHEAD)) as results,
    ):
        for counter, batch, layouts in results:
            counter.count(batch, layouts)
            if counter is counters[-1]:
                advance(batch.progress)
            if all(each.has_ended for each in counters):
                break
    return {counter.tokenizer.name: counter.tally for counter in counters}


def _laid_out(counter: _Counter, batch: Batch) -> tuple[_Counter, Batch, list[Layout | str]]:
    return counter, batch, counter.lay_out(batch)


class _Counter:
    def __init__(self, tokenizer: Tokenizer, plan: Plan) -> None:
        self.tokenizer, self.tally = tokenizer, Tally()
        self._formats, self._context = plan.formats[tokenizer.name], plan.context
        self._encoder = PlacingEncoder(tokenizer, fast=plan.fast)

    @property
    def has_ended(self) -> bool:
        return bool(self.tally.failure or self.tally.distrusted)

    def lay_out(self, batch: Batch) -> list[Layout | str]:
        """For each of the batch's conversations its layout, or the template's refusal."""
        chats = [] if self.has_ended else [c for _, c in batch.rows if isinstance(c, Chat)]
        forms = map(self._formats.of, chats)
        tasks = [(f.template, f.prepared(chat)) for f, chat in zip(forms, chats, strict=True)]
        layouts: list[Layout | str] = []
        stops = 0
        try:
            for result in takewhile(lambda _: not self.has_ended, lay_out_all(tasks)):
                stops = stops + 1 if isinstance(result, StoppedError) else 0
                if isinstance(result, StoppedError) and stops == _STOPS_IN_A_ROW:
                    raise result
                layouts.append(result if isinstance(result, Layout) else str(result))
        except ExplorerError as error:
            self.tally.failure = str(error)
        return layouts

    def count(self, batch: Batch, layouts: list[Layout | str]) -> None:
        if self.has_ended:
            return
        faults: dict[int, list[Fault]] = defaultdict(list)
        filled, results = [], iter(layouts)
        for line, chat in batch.rows:
            if isinstance(chat, str):
                faults[line].append(Fault(UNREADABLE, chat))
            elif isinstance(layout := next(results), str):
                faults[line].append(Fault(REFUSED, layout))
            else:
                filled.append((line, chat, layout))
        try:
            self._count(batch.source, filled, faults)
        except EngineFailed as error:
            self.tally.distrusted = str(error)
        self.tally.faults += [(batch.source, n, f) for n in sorted(faults) for f in faults[n]]

    def _count(
        self, source: int, filled: list[tuple[int, Chat, Layout]], faults: dict[int, list[Fault]]
    ) -> None:
        """A text that the tokenizer refuses is found by halving."""
        if not filled:
            return
        lines, chats, layouts = zip(*filled, strict=True)
        try:
            table, found = self._measure(chats, layouts)
        except ExplorerError as error:
            if len(filled) == 1:
                faults[lines[0]].append(Fault(_UNENCODABLE, str(error)))
                return
            self._count(source, filled[: len(filled) // 2], faults)
            self._count(source, filled[len(filled) // 2 :], faults)
            return
        self.tally.tables.append(np.column_stack([[source] * len(lines), lines, *table]))
        self.tally.engines.add(self._encoder.name)
        for row, own in found.items():
            faults[lines[row]] += own

    def _measure(
        self, chats: Sequence[Chat], layouts: Sequence[Layout]
    ) -> tuple[list[Ints], dict[int, list[Fault]]]:
        """The `COUNTS` as columns, and the faults by row."""
        texts, form = [layout.text for layout in layouts], self._formats.without_tools
        fenced = {
            i: form.place(self.tokenizer, t) for i, t in enumerate(texts) if form.is_fenced(t)
        }
        placed = self._encoder.encode(texts).replaced(fenced)
        authors, mask, faults = label(self.tokenizer, chats, layouts, placed)
        ids = placed.ids
        loss = ids.count(mask)
        kept = loss.copy()
        for row in np.flatnonzero(ids.lengths > self._context).tolist():
            kept[row] = mask[ids.bounds[row] : ids.bounds[row] + self._context].sum()
        for row in np.flatnonzero(kept == 0).tolist():
            faults.setdefault(row, []).append(self._no_loss(int(loss[row])))
        dropped = np.array([layout.drops_reasoning for layout in layouts], np.int64)
        return [ids.lengths, ids.count(authors < 0), loss, kept, dropped], faults

    def _no_loss(self, loss_tokens: int) -> Fault:
        if loss_tokens:
            why = f"A context of {self._context:,} tokens ends before the first answer"
        else:
            why = "No answer of the assistant's is in the mask"
        return Fault("no loss token", f"{why}, so the row teaches nothing.")
