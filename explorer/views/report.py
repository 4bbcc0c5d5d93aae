"""A report as tables for people to read."""

from typing import Any

import pandas as pd

from explorer.corpus.measures import MEASURES
from explorer.corpus.ranking import OVERALL
from explorer.corpus.report import Report
from explorer.corpus.results import Results
from explorer.support.wording import counted, listed
from explorer.training.fairness import Extent, unseen
from explorer.views.numbers import LOSSY_NOTE, columns
from explorer.views.palette import short_labels
from explorer.views.printed import INTERVAL_NOTE

MAIN = ("tokens", "bytes_per_token", "premium", "fertility", "lost")
RANKING_NOTES = {
    "Wins": "Wins are the groups in which it needs the fewest.",
    "Mean of groups": "The mean of groups is geometric, of its tokens over the winner's.",
    "Gini": "Gini is 0 if all translations cost the same.",
}


def parts(report: Report) -> list[Any]:
    from explorer.views import corpus

    by_group = [corpus.heat_map(report)] if len(report.groups) > 1 else []
    failures = list(report.failures.values())
    return [verdict(report), *failures, ranking(report), *by_group, "\n".join(report.notes)]


def verdict(report: Results, group: str | None = None) -> str:
    return report.verdict(group, short_labels(report.names))


def extent(report: Report) -> Extent:
    return Extent(report.documents, report.size)


def what_was_read(report: Report) -> str:
    groups = f" in {len(report.groups):,} groups" if report.groups[1:] else ""
    documents = counted(report.documents, "document")
    return f"Measured on {documents}{groups}, {counted(report.size, 'byte')}. {report.notes[0]}"


def flattered(report: Report) -> str:
    """A warning, if the corpus is what some of the tokenizers were trained on."""
    fair, labels = unseen(extent(report), report.tokenizers)[0], short_labels(report.names)
    names = [labels[each.name] for each in report.tokenizers if each not in fair]
    return (
        f"Trained on this very text, so other text will cost more: {listed(names)}."
        if names
        else ""
    )


def engines(report: Report) -> str:
    labels = short_labels(report.names)
    used = (f"{labels[name]} ({engine})" for name, engine in report.engines.items())
    return f"Engines: {', '.join(used)}."


def remarks(results: Results) -> list[str]:
    """What goes under the tables."""
    frame = results.to_frame()
    lossy = [LOSSY_NOTE] if "lossy" in frame and frame["lossy"].any() else []
    made_by = [engines(results)] if isinstance(results, Report) else []
    return [INTERVAL_NOTE, *lossy, *results.notes, *made_by]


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
