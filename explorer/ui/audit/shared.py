"""Audits that all visitors share. A public tokenizer is one object for all, so it is audited once."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from explorer.analysis.auditing import CHECKS, Audit, begin, run_next_check
from explorer.core.tokenizer import Tokenizer
from explorer.support.progress import Progress


@dataclass
class _Entry:
    audit: Audit
    lock: threading.Lock = field(default_factory=threading.Lock)


_entries: WeakKeyDictionary[Tokenizer, _Entry] = WeakKeyDictionary()


def so_far(tokenizers: Sequence[Tokenizer]) -> tuple[Audit, ...]:
    return tuple(_entry(tokenizer).audit for tokenizer in tokenizers)


def complete(tokenizers: Sequence[Tokenizer], progress: Progress) -> None:
    """A check at a time for each in turn, so that the quick ones of all come first."""
    for done, check in enumerate(CHECKS):
        for tokenizer in tokenizers:
            progress(done, len(CHECKS))
            entry = _entry(tokenizer)
            if check in entry.audit.pending:
                with entry.lock:
                    if check in entry.audit.pending:  # Another visitor may have got there first.
                        entry.audit = run_next_check(tokenizer, entry.audit)


def _entry(tokenizer: Tokenizer) -> _Entry:
    return _entries.setdefault(tokenizer, _Entry(begin(tokenizer)))
