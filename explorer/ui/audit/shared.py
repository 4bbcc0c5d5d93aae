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


def begun(tokenizers: Sequence[Tokenizer]) -> tuple[Audit, ...]:
    """Their audits as far as they have come, which is at least the first check."""
    return tuple(_after(next(iter(CHECKS)), tokenizer) for tokenizer in tokenizers)


def complete(tokenizers: Sequence[Tokenizer], progress: Progress) -> None:
    """A check at a time for each in turn, so that the quick ones of all come first."""
    for done, check in enumerate(CHECKS):
        for tokenizer in tokenizers:
            progress(done, len(CHECKS))
            _after(check, tokenizer)


def _after(check: str, tokenizer: Tokenizer) -> Audit:
    entry = _entries.setdefault(tokenizer, _Entry(begin(tokenizer)))
    if check in entry.audit.pending:
        with entry.lock:
            if check in entry.audit.pending:  # Another visitor may have got there first.
                entry.audit = run_next_check(tokenizer, entry.audit)
    return entry.audit
