"""The check of a manifest."""

from collections import Counter
from typing import Any

import altair as alt
import pandas as pd

from explorer.prompts.canary.manifest_report import ManifestReport
from explorer.views.palette import ACCENT

_MOST_BARS = 60


def parts(report: ManifestReport) -> list[Any]:
    findings = [report.causes(), report.to_frame()] if report.findings else []
    encoded = [report.languages(), length_chart(report)] if report.lengths else []
    return [summary(report), *findings, *encoded]


def summary(report: ManifestReport) -> str:
    skipped = f" Skipped for _skipme: {report.skipped:,}." if report.skipped else ""
    return (
        f"{report.name}, as {report.format} for {report.tokenizer}. Rows: {report.rows:,}. "
        f"Faulty: {report.count('error'):,}. Silently misread by NeMo: "
        f"{report.count('misread'):,}. With warnings: {report.count('warning'):,}.{skipped}"
    )


def length_chart(report: ManifestReport) -> alt.Chart:
    """How many rows have each number of ids, prompt and answer together."""
    shortest, longest = min(report.lengths, default=0), max(report.lengths, default=0)
    width = 1 + (longest - shortest) // _MOST_BARS
    bars: Counter[int] = Counter()
    for length, rows in report.lengths.items():
        bars[length - length % width] += rows
    data = pd.DataFrame(bars.items(), columns=["from", "rows"])
    data["to"] = data["from"] + width - 1
    whole = alt.Axis(tickMinStep=1, format=",d")
    return (
        alt.Chart(data.assign(left=data["from"] - 0.45, right=data["to"] + 0.45))
        .mark_bar(color=ACCENT)
        .encode(
            x=alt.X("left:Q", title=f"Ids in a row (longest: {longest:,})", axis=whole).scale(
                zero=False
            ),
            x2="right:Q",
            y=alt.Y("rows:Q", title="Rows", axis=whole),
            y2=alt.datum(0),
            tooltip=["from", "to", "rows"],
        )
        .properties(height=200)
    )
