"""What an audit finds."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

from explorer.core.display import Drawable
from explorer.support.wording import counted

if TYPE_CHECKING:
    import pandas as pd

Severity = Literal["error", "warning", "info"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "info")

Evidence = Sequence[dict[str, object]]
View = Literal["tokens", "decoded", "as text", "other reading"]
"""What makes an example show its finding: its tokens, those decoded again, those with
`parse_special` off, or those beside AutoTokenizer's."""


class Observed(NamedTuple):
    """A finding as a check reports it."""

    severity: Severity
    title: str
    detail: str
    example: str
    total: int
    brief: str
    evidence: Evidence
    view: View | None = "tokens"


@dataclass(frozen=True, repr=False)
class Finding:
    check: str
    severity: Severity
    title: str
    detail: str
    example: str
    """A text that shows it."""
    count: int
    """The number in the title."""
    brief: str
    """A word or two, for a cell of a grid."""
    evidence: Evidence
    view: View | None
    """How to look at the example. None where this tokenizer's tokens cannot show the finding."""

    def __repr__(self) -> str:
        return f"<Finding, {self.severity}: {self.title}>"

    def to_frame(self) -> pd.DataFrame:
        """A row a case."""
        import pandas as pd

        return pd.DataFrame(self.evidence)


@dataclass(frozen=True, eq=False, repr=False)
class Audit(Drawable):
    """`passed` names the checks that found nothing. `skipped` says why others could not run."""

    drawn_by = "audit"

    name: str
    findings: list[Finding]
    passed: list[str]
    skipped: dict[str, str]
    pending: Sequence[str] = ()
    """The checks that are still to run, in an audit that is under way."""

    def __repr__(self) -> str:
        return f"<Audit of {self.summary}>"

    @property
    def summary(self) -> str:
        counts = Counter(finding.severity for finding in self.findings)
        nouns = zip(SEVERITIES, ("error", "warning", "note"), strict=True)
        found = ", ".join(counted(counts[severity], noun) for severity, noun in nouns)
        skipped = f", {len(self.skipped)} could not run" if self.skipped else ""
        pending = f", {len(self.pending)} to go" if self.pending else ""
        passed = counted(len(self.passed), "check")
        return f"{self.name}: {found}; {passed} passed{skipped}{pending}."

    def to_frame(self) -> pd.DataFrame:
        """A row a finding, the gravest first."""
        import pandas as pd

        columns = ["severity", "check", "title", "count", "detail", "example"]
        rows = [[getattr(finding, column) for column in columns] for finding in self.findings]
        return pd.DataFrame(rows, columns=columns)
