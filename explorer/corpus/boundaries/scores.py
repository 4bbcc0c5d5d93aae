"""What `score_boundaries` returns."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import pairwise
from operator import add
from typing import TYPE_CHECKING, Any

import numpy as np

from explorer.corpus.boundaries.digits import by_length
from explorer.corpus.boundaries.tallies import SHARES, CutTally, Example
from explorer.corpus.measures import Measure, check_measure, with_interval
from explorer.corpus.notes import origins
from explorer.corpus.results import SettledResults, frame_of
from explorer.corpus.statistics import Bootstrap, interval, ratio
from explorer.corpus.tallying.summaries import EVIDENCE

if TYPE_CHECKING:
    import pandas as pd

_WORDS = Measure("Words", ",.0f")
_CUT_ALIKE = Measure("Cut alike", ".0%", "most")
_TRUTHS = {"morphemes": "morphemes", "code": "the lexer's tokens", "digits": "groups of three"}


@dataclass(frozen=True, eq=False, repr=False)
class BoundaryScores(SettledResults):
    """Where a group can be named, None is all."""

    drawn_by = "boundaries"

    tallies: dict[str, dict[str, CutTally]]
    """By tokenizer, then by group."""
    settings: dict[str, Any]

    @property
    def against(self) -> str:
        return self.settings["against"]

    @property
    def groups(self) -> list[str]:
        return list(self.tallies[self.names[0]])

    @property
    def measures(self) -> dict[str, Measure]:
        known = {"words": _WORDS, "cut_alike": _CUT_ALIKE}
        known |= {name: share.measure for name, share in SHARES.items()}
        return {name: known[name] for name in self._rows[0] if name in known}

    @property
    def meanings(self) -> Mapping[str, str]:
        truth = _TRUTHS[self.against]
        return {
            "recall": f"Recall: the share of boundaries between {truth} that are cut",
            "precision": f"Precision: the share of cuts that fall between {truth}",
            "f1": f"F1 of cuts against {truth}",
            "cut_alike": "Numbers that are cut like most others of their length",
        }

    @property
    def main_measures(self) -> Sequence[str]:
        return [name for name in self.measures if name not in ("words", "f1", "identifier_tokens")]

    def provenance(self) -> dict[str, Any]:
        lexer = ["pygments"] if self.against == "code" else []
        return origins(self.tokenizers, None, *lexer) | {
            "settings": self.settings,
            "notes": self.notes,
        }

    def to_frame(self) -> pd.DataFrame:
        """A row a tokenizer and group. `x_low` and `x_high` are the 95% interval of `x`."""
        return frame_of(self._rows)

    def verdict(self, group: str | None = None, labels: Mapping[str, str] | None = None) -> str:
        """Who is closest by F1, with groups weighed equally, and whether that lead is real."""
        labels, groups = labels or {name: name for name in self.names}, self._chosen(group)
        means = {name: self._mean(name, groups, "f1") for name in self.names}
        scored = [name for name in self.names if not math.isnan(means[name][0])]
        if not scored:
            return "No word has both a cut and a boundary to compare."
        best, *others = sorted(scored, key=lambda name: -means[name][0])
        recall, precision = (self._mean(best, groups, m)[0] for m in ("recall", "precision"))
        truth, mean = _TRUTHS[self.against], "on average " if len(groups) > 1 else ""
        found = (
            f"{mean}it finds {_percent(recall)} of the boundaries, and {_percent(precision)} of "
            "its cuts are at one."
        )
        if not others:
            return f"{labels[best]} against {truth}: {found}"
        lead, low, _ = interval(means[best] - means[others[0]])
        second = labels[others[0]]
        judged = f"Its lead over {second} {'is real' if low > 0 else 'may be chance'}."
        judged = judged if lead else f"{second} does as well."
        return f"{labels[best]} cuts closest to {truth}: {found} {judged}"

    def examples(
        self, tokenizer: str, group: str | None = None, measure: str = "recall"
    ) -> list[tuple[str, Example]]:
        """The words or lines that lower a measure the most, each after its group."""
        own = self.tallies[self._check_name(tokenizer)]
        measure = check_measure(measure, self.measures)
        found = [
            (example, group)
            for group in self._chosen(group)
            for example in own[group].worst.get(measure, own[group].worst["recall"]).items
        ]
        return [(group, example) for example, group in sorted(found, reverse=True)[:EVIDENCE]]

    def worst_words(
        self, tokenizer: str, group: str | None = None, measure: str = "recall"
    ) -> pd.DataFrame:
        """`examples` as a table, with the true `parts` of each beside its `tokens`."""
        rows = (
            (group, each.text, _pieces(each.text, each.boundaries), _pieces(each.text, each.cuts))
            for group, each in self.examples(tokenizer, group, measure)
        )
        return frame_of(rows, ["group", "word", "parts", "tokens"])

    def digit_patterns(self, tokenizer: str, group: str | None = None) -> pd.DataFrame:
        """A row for each length of number and way to cut it, such as `3+3+1`, commonest first."""
        own = self.tallies[self._check_name(tokenizer)]
        lengths = by_length(reduce(add, (own[group] for group in self._chosen(group))))
        rows = (
            (
                length,
                "+".join(str(b - a) for a, b in pairwise((0, *cuts, length))),
                n,
                n / ways.total(),
            )
            for length, ways in lengths.items()
            for cuts, n in ways.most_common()
        )
        return frame_of(rows, ["digits", "pattern", "numbers", "share"])

    @cached_property
    def _rows(self) -> list[dict[str, Any]]:
        return [self._row(name, group) for name in self.names for group in self.groups]

    def _row(self, name: str, group: str) -> dict[str, Any]:
        tally = self.tallies[name][group]
        row = {"tokenizer": name, "group": group, "words": int(tally.sums["words"].sum())}
        for measure, values in self._shares[name, group].items():
            row |= with_interval(measure, interval(values))
        if tally.patterns:
            usual = sum(max(ways.values()) for ways in by_length(tally).values())
            row["cut_alike"] = ratio(usual, tally.patterns.total())
        return row

    @cached_property
    def _shares(self) -> dict[tuple[str, str], dict[str, np.ndarray]]:
        """Each measure's value, followed by its resamples."""
        return {
            (name, group): self._resampled(self.tallies[name][group])
            for name in self.names
            for group in self.groups
        }

    def _resampled(self, tally: CutTally) -> dict[str, np.ndarray]:
        bootstrap = Bootstrap(tally.sums["units"], self.settings["seed"])
        sums = {
            name: bootstrap.sums(amounts)
            for name, amounts in tally.sums.items()
            if name not in ("units", "words")
        }
        sums["twice_hits"] = 2 * sums["hits"]
        sums["boundaries_and_cuts"] = np.where(
            sums["boundaries"], sums["boundaries"] + sums["cuts"], 0
        )
        with np.errstate(all="ignore"):
            return {n: sums[s.top] / sums[s.bottom] for n, s in SHARES.items() if s.top in sums}

    def _mean(self, name: str, groups: list[str], measure: str) -> np.ndarray:
        values = [self._shares[name, group][measure] for group in groups]
        known = [each for each in values if not math.isnan(each[0])] or [np.array([math.nan])]
        shortest = min(map(len, values))
        return np.mean([each[:shortest] for each in known], axis=0)


def _pieces(text: str, places: Sequence[int]) -> list[str]:
    return [text[start:end] for start, end in pairwise((0, *places, len(text)))]


def _percent(share: float) -> str:
    return "none" if math.isnan(share) else f"{share:.0%}"
