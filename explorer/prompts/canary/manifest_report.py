"""What a check of a manifest found."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from explorer.core.display import Drawable
from explorer.prompts.canary.turn import Severity
from explorer.support.wording import listed

if TYPE_CHECKING:
    import pandas as pd


class Finding(NamedTuple):
    line: int
    severity: Severity
    cause: str
    detail: str


@dataclass(slots=True)
class Tally:
    """The texts of one language."""

    rows: int = 0
    tokens: int = 0
    unknown_tokens: int = 0
    rows_with_unknown: int = 0
    unknown_characters: Counter[str] = field(default_factory=Counter)
    """In how many rows each occurs."""


def quoted(characters: Iterable[str]) -> str:
    return listed(list(map(repr, characters)), 12, " ")


@dataclass(eq=False, repr=False)
class ManifestReport(Drawable):
    drawn_by = "canary_manifest"

    name: str
    tokenizer: str
    format: str
    rows: int = 0
    skipped: int = 0
    """Rows with `_skipme`, which NeMo drops unread."""
    findings: list[Finding] = field(default_factory=list)
    lengths: Counter[int] = field(default_factory=Counter)
    """How many rows have `input_ids` of each length."""
    tallies: dict[str, Tally] = field(default_factory=lambda: defaultdict(Tally))

    def __repr__(self) -> str:
        return (
            f"<Check of {self.name}: {self.rows:,} rows, {self.count('error'):,} faulty, "
            f"{self.count('misread'):,} misread by NeMo, {self.count('warning'):,} with warnings>"
        )

    def count(self, severity: Severity) -> int:
        """The number of rows that have a finding of this severity."""
        return len({finding.line for finding in self.findings if finding.severity == severity})

    def to_frame(self) -> pd.DataFrame:
        """A row a finding: `line`, `severity` (error, misread or warning), `cause`, `detail`."""
        import pandas as pd

        return pd.DataFrame(self.findings, columns=list(Finding._fields))

    def causes(self) -> pd.DataFrame:
        """A row a cause, gravest first, with its number of rows and its first line."""
        lines = self.to_frame().groupby(["severity", "cause"], as_index=False)["line"]
        table = lines.agg(rows="nunique", first_line="min")
        return table.sort_values(["severity", "rows"], ascending=[True, False], ignore_index=True)

    def languages(self) -> pd.DataFrame:
        """A row a language, with the tokens of its answers and what is unknown in its rows."""
        import pandas as pd

        rows = [
            (
                language,
                t.rows,
                t.tokens,
                t.unknown_tokens,
                t.rows_with_unknown,
                quoted(c for c, _ in t.unknown_characters.most_common()),
            )
            for language, t in sorted(self.tallies.items())
        ]
        columns = [
            "language",
            "rows",
            "tokens",
            "unknown_tokens",
            "rows_with_unknown",
            "unknown_characters",
        ]
        return pd.DataFrame(rows, columns=columns)
