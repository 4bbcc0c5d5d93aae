"""What a tokenizer does that its user may not expect."""

from explorer.analysis.auditing import behaviour, entries, losses
from explorer.analysis.auditing.result import SEVERITIES, Audit, Finding
from explorer.errors import ExplorerError
from explorer.loading import Spec, load

__all__ = ["CHECKS", "SEVERITIES", "Audit", "Finding", "audit"]

CHECKS = {
    "dropped bytes": losses.dropped,
    "removed characters": losses.removed,
    "unknown tokens": losses.unknown,
    "round trip": losses.round_trip,
    "stored settings": behaviour.stored_settings,
    "special token injection": entries.injectable,
    "unreachable tokens": entries.unreachable,
    "duplicates": entries.duplicates,
    "partial UTF-8": entries.partial_utf8,
    "numbers": behaviour.numbers,
    "indentation": behaviour.indentation,
    "NFC and NFD": behaviour.composition,
}


def audit(tokenizer: Spec) -> Audit:
    """Run every check. Findings come gravest first, each with a text that shows it.

    >>> {finding.severity for finding in audit("bytes").findings}
    {'info'}
    """
    loaded = load(tokenizer)
    findings, passed, skipped = [], [], {}
    for check, run in CHECKS.items():
        try:
            found = [Finding(check, *observed) for observed in run(loaded)]
        except ExplorerError as error:
            skipped[check] = str(error)
            continue
        findings += found
        passed += [] if found else [check]
    findings.sort(key=lambda finding: SEVERITIES.index(finding.severity))
    return Audit(loaded.name, findings, passed, skipped)
