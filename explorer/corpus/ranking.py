"""Which tokenizer needs the fewest tokens, and whether its lead is real."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from explorer.corpus.measures import LOSSY_ABOVE, cost, with_interval
from explorer.corpus.settings import Settings
from explorer.corpus.statistics import FEWEST_DOCUMENTS, Bootstrap, ratio
from explorer.corpus.tallying.scanning import Tallies
from explorer.support.wording import listed

Row = dict[str, Any]


def rank(tallies: Tallies, names: list[str], groups: list[str], settings: Settings) -> list[Row]:
    """Fewest tokens first. A tokenizer that loses too much of any group has no rank."""
    documents, size, characters = (
        np.sum([getattr(tallies.text[group], amount) for group in groups], axis=0)
        for amount in ("documents", "bytes", "characters")
    )
    bootstrap = Bootstrap(documents, settings.seed)
    tokens: dict[str, Any] = {n: sum(tallies.tokens[n][g].tokens for g in groups) for n in names}
    lost = {name: {g: int(tallies.tokens[name][g].lost.sum()) for g in groups} for name in names}
    lossy = {
        name: [g for g in groups if lost[name][g] > LOSSY_ABOVE * tallies.text[g].characters.sum()]
        for name in names
    }
    totals = {name: int(tokens[name].sum()) for name in names}
    ranked = sorted((name for name in names if not lossy[name]), key=totals.__getitem__)

    def round_trip(name: str) -> float:
        """Each group's share, weighted by its documents, as the samples are not."""
        own = [(tallies.tokens[name][g].close, tallies.text[g].documents.sum()) for g in groups]
        kept = sum(n * close.round_trips / close.documents for close, n in own if close.documents)
        return ratio(kept, sum(n for close, n in own if close.documents))

    def row(name: str) -> Row:
        is_ranked = name in ranked
        relative = (
            bootstrap.ratio(tokens[name], tokens[ranked[0]]) if is_ranked else (math.nan,) * 3
        )
        return {
            "rank": 1 + sum(totals[other] < totals[name] for other in ranked)
            if is_ranked
            else None,
            "tokenizer": name,
            "tokens": totals[name],
            **with_interval("bytes_per_token", bootstrap.ratio(size, tokens[name])),
            **with_interval("times_best", relative),
            "lost": ratio(sum(lost[name].values()), characters.sum()),
            "round_trip": round_trip(name),
            "lossy_groups": lossy[name],
            "cost": cost(totals[name], settings),
        }

    return [row(name) for name in (*ranked, *(name for name in names if lossy[name]))]


def verdict(rows: list[Row], labels: Mapping[str, str]) -> str:
    ranked = [row for row in rows if row["rank"]]
    sentences = [_lead(ranked, labels)] if ranked else []
    if ranked and ranked[0]["lost"] >= 0.001:
        best = ranked[0]
        sentences.append(f"{labels[best['tokenizer']]} loses {best['lost']:.1%} of the characters.")
    for row in rows[len(ranked) :]:
        groups = row["lossy_groups"]
        sentences.append(
            f"{labels[row['tokenizer']]} is not ranked: it loses over {LOSSY_ABOVE:.0%} of "
            f"{'the text' if groups == ['all'] else listed(groups, 3)}."
        )
    return " ".join(sentences)


def _lead(ranked: list[Row], labels: Mapping[str, str]) -> str:
    best = labels[ranked[0]["tokenizer"]]
    if len(ranked) == 1:
        return f"{best} needs {ranked[0]['tokens']:,} tokens."
    second = labels[ranked[1]["tokenizer"]]
    if ranked[1]["rank"] == 1:
        return f"{best} and {second} need the same number of tokens."
    saving, low, high = (1 - 1 / ranked[1][f"times_best{end}"] for end in ("", "_low", "_high"))
    lead = f"{best} needs {_percent(saving)} fewer tokens than {second}"
    if math.isnan(low):
        return (
            f"{lead}; with fewer than {FEWEST_DOCUMENTS} documents, that may be chance. "
            "Give more, or read a text file by line or by paragraph."
        )
    judged = "The difference is real" if low > 0 else "That may be chance"
    return f"{lead}. {judged}: its 95% interval is {_percent(low)} to {_percent(high)}."


def _percent(share: float) -> str:
    return f"{share:.1%}" if abs(share) >= 0.001 else f"{share * 100:.1g}%"
