"""A report as tables for people to read."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from explorer.corpus.measures import MEASURES
from explorer.corpus.ranking import OVERALL
from explorer.corpus.report import Report
from explorer.views.numbers import INTERVAL as INTERVAL
from explorer.views.numbers import LOSSY_MARK, LOSSY_NOTE, columns
from explorer.views.palette import short_labels

MAIN = ("tokens", "bytes_per_token", "premium", "fertility", "lost")
STYLES = {each.heading: each.style for each in (MEASURES | OVERALL).values()}
"""By heading."""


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


def remarks(report: Report) -> list[str]:
    """What goes under the tables."""
    lossy = [LOSSY_NOTE] if report.to_frame()["lossy"].any() else []
    return ["Brackets hold 95% intervals, by bootstrap over documents.", *lossy, *report.notes]


def ranking(report: Report, group: str | None = None, *, numeric: bool = False) -> pd.DataFrame:
    """As text, or if `numeric` as numbers that sort, with each interval in a column of its own."""
    frame = report.ranking(group)
    of_groups = ("wins", "mean_times_best", "gini") if group is None and report.groups[1:] else ()
    wanted = ("tokens", "bytes_per_token", "times_best", *of_groups, "lost", "round_trip", "cost")
    ranks = ["–" if pd.isna(rank) else str(rank) for rank in frame["rank"]]
    return pd.DataFrame(
        {
            "Rank": frame["rank"] if numeric else ranks,
            "Tokenizer": frame["tokenizer"].map(short_labels(report.names)),
            **columns(frame, wanted, MEASURES | OVERALL, numeric=numeric),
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
    figures = columns(frame, measures, MEASURES, numeric=numeric)
    return pd.DataFrame({"Group": frame["group"], "Tokenizer": names, **figures})
