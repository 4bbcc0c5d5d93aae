"""Which tokenizer needs the fewest tokens, and whether its lead is real and fair."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from explorer.corpus.measures import LOSSY_ABOVE, Measure, cost, with_interval
from explorer.corpus.settings import Settings
from explorer.corpus.statistics import FEWEST_DOCUMENTS, NO_INTERVAL, Bootstrap, ratio
from explorer.corpus.tallying.tallies import Tallies
from explorer.support.text import Ints
from explorer.support.wording import listed

OVERALL = {
    "times_best": Measure("× the best", ".2f", "least"),
    "wins": Measure("Wins", ",.0f", "most"),
    "mean_times_best": Measure("Mean of groups", ".2f", "least"),
    "gini": Measure("Gini", ".3f", "least"),
}
"""The columns that only a ranking has."""

_DECIDING_SHARE = 1 / 3
"""A group decides the result if this much of the lead goes with it."""


@dataclass(frozen=True)
class Ranking:
    """Fewest tokens first. A tokenizer that loses too much of any group has no rank."""

    tallies: Tallies
    names: list[str]
    groups: list[str]
    parallel: list[str]
    settings: Settings

    @cached_property
    def rows(self) -> list[dict[str, Any]]:
        return [self._row(n) for n in (*self._ranked, *filter(self._lossy.get, self.names))]

    def verdict(self, labels: Mapping[str, str]) -> str:
        ranked = self._ranked
        sentences: list[str | None] = [self._lead(labels)] if ranked else []
        if len(ranked) > 1 and len(self.groups) > 1 and self.rows[1]["rank"] > 1:
            sentences += [self._by_group(labels), self._deciding_group(labels)]
        if ranked and (lost := self.rows[0]["lost"]) >= 0.001:
            sentences.append(f"{labels[ranked[0]]} loses {lost:.1%} of the characters.")
        sentences += [
            f"{labels[name]} is not ranked: it loses over {LOSSY_ABOVE:.0%} of "
            f"{'the text' if groups == ['all'] else listed(groups, 3)}."
            for name, groups in self._lossy.items()
            if groups
        ]
        return " ".join(filter(None, sentences))

    def _row(self, name: str) -> dict[str, Any]:
        text, own = self.tallies.text, self.tallies.tokens[name]
        total, is_ranked = self._tokens[name].sum(), name in self._ranked
        tokens, relative = self._pooled(lambda group: own[group].tokens), NO_INTERVAL
        if is_ranked:
            best = self.tallies.tokens[self._ranked[0]]
            relative = self._bootstrap.ratio(tokens, self._pooled(lambda group: best[group].tokens))
        size = self._pooled(lambda group: text[group].bytes)
        lost = sum(own[group].lost.sum() for group in self.groups)
        ahead = sum(self._tokens[other].sum() < total for other in self._ranked)
        kept = [group not in self._lossy[name] for group in self.groups]
        return {
            "rank": 1 + ahead if is_ranked else None,
            "tokenizer": name,
            "tokens": int(total),
            **with_interval("bytes_per_token", self._bootstrap.ratio(size, tokens)),
            **with_interval("times_best", relative),
            "wins": int(((self._tokens[name] == self._fewest) & kept).sum()),
            "mean_times_best": self._mean_times_best(name) if is_ranked else math.nan,
            "lost": ratio(lost, sum(text[group].characters.sum() for group in self.groups)),
            "round_trip": self._from_samples(name, "round_trips", "documents"),
            "character_error_rate": self._from_samples(name, "edits", "characters"),
            "lossy_groups": self._lossy[name],
            "cost": cost(int(total), self.settings),
        }

    @cached_property
    def _tokens(self) -> dict[str, Ints]:
        """Each tokenizer's count in each group."""
        tallies = self.tallies.tokens
        return {n: np.array([tallies[n][g].tokens.sum() for g in self.groups]) for n in self.names}

    @cached_property
    def _lossy(self) -> dict[str, list[str]]:
        most = {g: LOSSY_ABOVE * self.tallies.text[g].characters.sum() for g in self.groups}
        tallies = self.tallies.tokens
        return {n: [g for g in most if tallies[n][g].lost.sum() > most[g]] for n in self.names}

    @cached_property
    def _ranked(self) -> list[str]:
        sound = (name for name in self.names if not self._lossy[name])
        return sorted(sound, key=lambda name: self._tokens[name].sum())

    @cached_property
    def _fewest(self) -> Any:
        """In each group, among the tokenizers that keep its text."""
        lossy = [[group in self._lossy[name] for group in self.groups] for name in self.names]
        return np.where(lossy, np.inf, [self._tokens[name] for name in self.names]).min(axis=0)

    def _mean_times_best(self, name: str) -> float:
        """Geometric, so that two tokenizers compare alike whichever others are measured."""
        filled = self._fewest > 0
        multiples = self._tokens[name][filled] / self._fewest[filled]
        return float(np.exp(np.log(multiples).mean())) if filled.any() else math.nan

    def _from_samples(self, name: str, top: str, bottom: str) -> float:
        """Each group's share, weighted by the group's size, as the samples are not."""
        found = weight = 0.0
        for group in self.groups:
            sampled = self.tallies.tokens[name][group].sampled
            if seen := getattr(sampled, bottom):
                size = getattr(self.tallies.text[group], bottom).sum()
                found, weight = found + size * getattr(sampled, top) / seen, weight + size
        return ratio(found, weight)

    @cached_property
    def _shifts(self) -> dict[str, int]:
        """Translations of a line share a bucket. Other groups' documents get buckets of their own."""
        filled = {g: int(np.count_nonzero(self.tallies.text[g].documents)) for g in self.groups}
        shifts = {group: 0 for group in self.groups if group in self.parallel}
        taken = max(map(filled.__getitem__, shifts), default=0)
        for group in self.groups:
            if group not in shifts:
                shifts[group], taken = taken, taken + filled[group]
        return shifts

    def _pooled(self, by_bucket: Callable[[str], Ints]) -> Ints:
        return np.sum([np.roll(by_bucket(g), shift) for g, shift in self._shifts.items()], axis=0)

    @cached_property
    def _bootstrap(self) -> Bootstrap:
        documents = self._pooled(lambda group: self.tallies.text[group].documents)
        return Bootstrap(documents, self.settings.seed)

    def _lead(self, labels: Mapping[str, str]) -> str:
        best = labels[self._ranked[0]]
        if len(self._ranked) == 1:
            return f"{best} needs {self.rows[0]['tokens']:,} tokens."
        second, row = labels[self._ranked[1]], self.rows[1]
        if row["rank"] == 1:
            return f"{best} and {second} need the same number of tokens."
        saving, low, high = (1 - 1 / row[f"times_best{end}"] for end in ("", "_low", "_high"))
        lead = f"{best} needs {_percent(saving)} fewer tokens than {second}"
        if math.isnan(low):
            return (
                f"{lead}; with fewer than {FEWEST_DOCUMENTS} documents, that may be chance. "
                "Give more, or read a text file by line or by paragraph."
            )
        judged = "The difference is real" if low > 0 else "That may be chance"
        return f"{lead}. {judged}: its 95% interval is {_percent(low)} to {_percent(high)}."

    def _by_group(self, labels: Mapping[str, str]) -> str:
        best, second = self.rows[:2]
        saving = 1 - ratio(best["mean_times_best"], second["mean_times_best"])
        return (
            f"It is best in {best['wins']:,} of {len(self.groups):,} groups, and needs "
            f"{_fewer_or_more(saving)} than {labels[second['tokenizer']]} if all weigh the same."
        )

    def _deciding_group(self, labels: Mapping[str, str]) -> str | None:
        best, second = (self._tokens[name] for name in self._ranked[:2])
        with np.errstate(all="ignore"):
            without = np.nan_to_num(1 - (best.sum() - best) / (second.sum() - second), nan=1)
        at = int(without.argmin())
        if without[at] > (1 - _DECIDING_SHARE) * (1 - best.sum() / second.sum()):
            return None
        decides = "decides the result" if without[at] <= 0 else "decides much of the lead"
        return (
            f"One group {decides}: without {self.groups[at]}, {labels[self._ranked[0]]} needs "
            f"{_fewer_or_more(without[at])}."
        )


def _fewer_or_more(saving: float) -> str:
    return f"{_percent(abs(saving))} {'fewer' if saving >= 0 else 'more'}"


def _percent(share: float) -> str:
    return f"{share:.1%}" if abs(share) >= 0.001 else f"{share * 100:.1g}%"
