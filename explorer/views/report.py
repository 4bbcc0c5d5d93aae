"""A report as tables for people to read."""

import math
from collections.abc import Sequence
from typing import Any

import pandas as pd

from explorer.corpus.report import Report
from explorer.views.palette import short_labels

# A measure's heading, and how its numbers are written.
MEASURES = {
    "tokens": ("Tokens", ",.0f"),
    "bytes_per_token": ("Bytes per token", ".2f"),
    "characters_per_token": ("Characters per token", ".2f"),
    "premium": ("Premium", ".2f"),
    "fertility": ("Tokens per word", ".2f"),
    "continued_words": ("Continued words", ".0%"),
    "lost": ("Lost text", ".1%"),
    "round_trip": ("Round trip", ".0%"),
    "whole_utf8_tokens": ("Whole UTF-8 tokens", ".0%"),
    "split_characters": ("Split characters", ".0%"),
    "shannon_entropy": ("Shannon entropy", ".2f"),
    "bigram_entropy": ("Bigram entropy", ".2f"),
    "renyi_efficiency_seen": ("Rényi, types seen", ".3f"),
    "renyi_efficiency_vocabulary": ("Rényi, vocabulary", ".3f"),
    "vocabulary_use": ("Vocabulary use", ".1%"),
    "length_p50": ("Median length", ",.0f"),
    "length_p90": ("90th percentile", ",.0f"),
    "length_p99": ("99th percentile", ",.0f"),
    "length_max": ("Longest", ",.0f"),
    "over_context": ("Over the context", ".1%"),
    "cost": ("Cost", ",.2f"),
}
MAIN = ("tokens", "bytes_per_token", "premium", "fertility", "lost")
LOSSY_MARK = "†"
LOSSY_NOTE = f"{LOSSY_MARK} Over 10% of this text is lost, so few tokens are no sign of efficiency."
_OVERALL = MEASURES | {"times_best": ("× the best", ".2f"), "gini": ("Gini", ".3f")}
STYLES = dict(_OVERALL.values())
"""By heading."""
INTERVAL = ", 95%"


def parts(report: Report) -> list[Any]:
    from explorer.views import corpus

    by_group = [corpus.heat_map(report)] if len(report.groups) > 1 else []
    failures = list(report.failures.values())
    return [verdict(report), *failures, ranking(report), *by_group, "\n".join(report.notes)]


def verdict(report: Report, group: str | None = None) -> str:
    return report.verdict(group, short_labels(report.names))


def engines(report: Report) -> str:
    labels = short_labels(report.names)
    used = (f"{labels[name]} ({engine})" for name, engine in report.engines.items())
    return f"Engines: {', '.join(used)}."


def number(measure: str, value: float) -> str:
    """A small value that is not zero never reads as zero."""
    if math.isnan(value):
        return "–"
    style = _OVERALL[measure][1]
    if value and format(value, style) == format(0, style):
        return f"{value * 100:.1g}%" if style.endswith("%") else f"{value:.2g}"
    return format(value, style)


def with_interval(measure: str, row: Any) -> str:
    return number(measure, row[measure]) + _interval(measure, row)


def _interval(measure: str, row: Any) -> str:
    low, high = (row.get(f"{measure}_{end}", math.nan) for end in ("low", "high"))
    return f" [{number(measure, low)}, {number(measure, high)}]" if low < high else ""


def ranking(report: Report, group: str | None = None, *, numeric: bool = False) -> pd.DataFrame:
    """As text, or if `numeric` as numbers that sort, with each interval in a column of its own."""
    frame = report.ranking(group)
    wanted = ("tokens", "bytes_per_token", "times_best", "lost", "round_trip", "gini", "cost")
    ranks = ["–" if pd.isna(rank) else str(rank) for rank in frame["rank"]]
    return pd.DataFrame(
        {
            "Rank": frame["rank"] if numeric else ranks,
            "Tokenizer": frame["tokenizer"].map(short_labels(report.names)),
            **_columns(frame, [m for m in wanted if m != "gini" or group is None], numeric),
        }
    )


def by_group(
    report: Report, measures: Sequence[str] = MAIN, *, numeric: bool = False
) -> pd.DataFrame:
    """A row a group and tokenizer, without the measures that have no data."""
    frame = report.to_frame()
    order = frame["group"].map(report.groups.index)
    frame = frame.loc[order.sort_values(kind="stable").index].reset_index(drop=True)
    marks = frame["lossy"].map({True: f" {LOSSY_MARK}", False: ""})
    names = frame["tokenizer"].map(short_labels(report.names)) + marks
    columns = _columns(frame, measures, numeric)
    return pd.DataFrame({"Group": frame["group"], "Tokenizer": names, **columns})


def _columns(frame: pd.DataFrame, measures: Sequence[str], numeric: bool) -> dict[str, Any]:
    rows, columns = frame.to_dict("records"), {}
    for measure in (measure for measure in measures if frame[measure].notna().any()):
        heading, style = _OVERALL[measure]
        ends = [_interval(measure, row) * (measure != "lost") for row in rows]
        if numeric:
            columns[heading] = frame[measure] * (100 if style.endswith("%") else 1)
            columns |= {heading + INTERVAL: pd.Series(ends)} if any(ends) else {}
        else:
            values = (number(measure, value) for value in frame[measure])
            columns[heading] = pd.Series(list(map(str.__add__, values, ends)))
    return columns
