"""What `robustness` returns."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import TYPE_CHECKING, Any, NamedTuple

from explorer.corpus.changing.changes import CHANGES
from explorer.corpus.measures import LOSSY_ABOVE, MEASURES, Measure, with_interval
from explorer.corpus.notes import origins
from explorer.corpus.reading.sources import ALL
from explorer.corpus.results import SettledResults, frame_of
from explorer.corpus.statistics import Bootstrap, ratio
from explorer.support.text import Ints

if TYPE_CHECKING:
    import pandas as pd

_MEASURES = {
    "token_ratio": Measure("Token ratio", ".2f", "least"),
    "lost": MEASURES["lost"],
    "lost_before": Measure("Lost in the original", ".1%", "least", counts_loss=True),
    "tokens": MEASURES["tokens"],
    "changed": Measure("Documents changed", ".0%", counts_loss=True),
}
ORIGINAL = ""
_NOTABLE_LOSS = 0.001


class Sums(NamedTuple):
    """Of one tokenizer on one form of one group. The arrays have a sum for each bootstrap bucket."""

    documents: Ints
    tokens: Ints
    changed: int
    characters: int
    lost: int

    def plus(self, other: Sums) -> Sums:
        return Sums(*(ours + theirs for ours, theirs in zip(self, other, strict=True)))  # type: ignore[operator]


@dataclass(frozen=True, eq=False, repr=False)
class Robustness(SettledResults):
    drawn_by = "robustness"
    keys = ("group", "change")

    sums: dict[str, dict[tuple[str, str], Sums]]
    _groups: list[str]
    changes: list[str]
    seed: int
    corpus: dict[str, Any]
    engines: dict[str, str]
    """What produced each tokenizer's ids."""

    @property
    def measures(self) -> Mapping[str, Measure]:
        return _MEASURES

    @property
    def meanings(self) -> Mapping[str, str]:
        return {"token_ratio": "Tokens after the change, as a multiple of those before it"}

    @property
    def main_measures(self) -> Sequence[str]:
        return "token_ratio", "lost"

    @property
    def groups(self) -> list[str]:
        return list(self._groups)

    def provenance(self) -> dict[str, Any]:
        facts = {"corpus": self.corpus, "settings": {"seed": self.seed}, "notes": self.notes}
        return origins(self.tokenizers, self.engines) | facts

    def to_frame(self) -> pd.DataFrame:
        """A row a tokenizer, group and change. `lost` is a share of the changed text."""
        return frame_of(self._rows)

    def by_change(self, group: str | None = None) -> pd.DataFrame:
        """A row a tokenizer and change, for one group or for all together."""
        groups = self._chosen(group)
        return frame_of(
            self._row(name, groups, change) for name in self.names for change in self.changes
        )

    def verdict(self, group: str | None = None, labels: Mapping[str, str] | None = None) -> str:
        """The change that costs the most, and the one that loses the most."""
        labels, groups = labels or {name: name for name in self.names}, self._chosen(group)
        rows = [row for row in self._rows if row["group"] in groups and row["tokens"]]

        def where(row: dict[str, Any]) -> str:
            text = "the text" if row["group"] == ALL else row["group"]
            return f"{CHANGES[row['change']].phrase}, {text}"

        sentences = ["No change costs more tokens."]
        if costlier := [row for row in rows if row["token_ratio"] > 1 and not row["lossy"]]:
            row = max(costlier, key=lambda row: row["token_ratio"])
            times = f"{row['token_ratio']:.2f} times the tokens"
            sentences = [f"{where(row)} costs {labels[row['tokenizer']]} {times}."]
        if losing := [row for row in rows if row["lost"] - row["lost_before"] >= _NOTABLE_LOSS]:
            row = max(losing, key=lambda row: row["lost"] - row["lost_before"])
            shares = f"{row['lost']:.1%} of its characters, up from {row['lost_before']:.1%}"
            sentences.append(f"{where(row)} loses {shares}, under {labels[row['tokenizer']]}.")
        return " ".join(sentences)

    @cached_property
    def _rows(self) -> list[dict[str, Any]]:
        return [
            {"tokenizer": name, "group": group} | self._row(name, [group], change)
            for name in self.names
            for group in self.groups
            for change in self.changes
        ]

    def _row(self, name: str, groups: list[str], change: str) -> dict[str, Any]:
        before, after = (
            reduce(Sums.plus, (self.sums[name][group, form] for group in groups))
            for form in (ORIGINAL, change)
        )
        cost = Bootstrap(before.documents, self.seed).ratio(after.tokens, before.tokens)
        lost, lost_before = (ratio(sums.lost, sums.characters) for sums in (after, before))
        return {
            "tokenizer": name,
            "change": change,
            "changed": ratio(after.changed, before.documents.sum()),
            "tokens": int(after.tokens.sum()),
            **with_interval("token_ratio", cost),
            "lost": lost,
            "lost_before": lost_before,
            "lossy": max(lost, lost_before) > LOSSY_ABOVE,
        }
