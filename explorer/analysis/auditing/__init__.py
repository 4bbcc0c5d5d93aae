"""What a tokenizer does that its user may not expect."""

from dataclasses import replace

from explorer.analysis.auditing import behaviour, entries, losses, readings
from explorer.analysis.auditing.result import SEVERITIES, Audit, Finding
from explorer.core.tokenizer import Tokenizer
from explorer.errors import ExplorerError, explained
from explorer.loading import Spec, has_other_reading, load
from explorer.support.progress import Progress, reporting

__all__ = ["CHECKS", "SEVERITIES", "Audit", "Finding", "audit", "begin", "run_next_check"]

CHECKS = {
    "dropped bytes": losses.dropped,
    "removed characters": losses.removed,
    "unknown tokens": losses.unknown,
    "round trip": losses.round_trip,
    "stored settings": behaviour.stored_settings,
    "special token injection": entries.injectable,
    "numbers": behaviour.numbers,
    "indentation": behaviour.indentation,
    "NFC and NFD": behaviour.composition,
    "ids without a token": entries.gaps,
    "partial UTF-8": entries.partial_utf8,
    "duplicates": entries.duplicates,
    "unreachable tokens": entries.unreachable,
    "AutoTokenizer": readings.auto_tokenizer,
}
"""In the order in which they run, which is the quickest first."""


def audit(tokenizer: Spec, *, progress: Progress | bool | None = None) -> Audit:
    """Run every check. Findings come gravest first, each with a text that shows it.

    >>> {finding.severity for finding in audit("bytes").findings}
    {'info'}
    """
    loaded = load(tokenizer)
    result = begin(loaded)
    with reporting(progress, "Auditing", " checks") as report:
        while result.pending:
            result = run_next_check(loaded, result)
            report(len(CHECKS) - len(result.pending), len(CHECKS))
    return result


def begin(tokenizer: Tokenizer) -> Audit:
    """An audit with the checks that apply pending, for a caller that shows them as they finish."""
    checks = [name for name in CHECKS if name != "AutoTokenizer" or has_other_reading(tokenizer)]
    return Audit(tokenizer.name, [], [], {}, tuple(checks))


def run_next_check(tokenizer: Tokenizer, so_far: Audit) -> Audit:
    check, result = so_far.pending[0], replace(so_far, pending=so_far.pending[1:])
    try:
        with explained(f"{tokenizer.name} failed in this check", "Check its files."):
            found = [Finding(check, *observed) for observed in CHECKS[check](tokenizer)]
    except ExplorerError as error:
        return replace(result, skipped=result.skipped | {check: str(error)})
    if not found:
        return replace(result, passed=[*result.passed, check])
    findings = sorted(result.findings + found, key=lambda each: SEVERITIES.index(each.severity))
    return replace(result, findings=findings)
