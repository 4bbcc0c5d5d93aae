"""A model's token scores as charts, and its candidates as a table."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from explorer import limits
from explorer.analysis.embeddings import Embeddings, Undertrained
from explorer.support.wording import listed
from explorer.views.palette import ACCENT, COLORS, GREY, INK
from explorer.views.tables import visible

CAUTION = "These are candidates: only prompting the model can confirm one."
_CANDIDATE = COLORS[1]
_ID_BINS, _SCORE_BINS, _MOST_POINTS = 100, 60, 1000
_HEIGHT = 290


def parts(result: Undertrained) -> list[Any]:
    table = candidates(result)
    return [
        " ".join([result.summary, *result.notes, CAUTION]),
        by_id_chart(result),
        histogram(result),
        *([table] if len(table) else []),
    ]


def cost(embeddings: Embeddings) -> str:
    matrix = embeddings.input
    return (
        f"Scoring {'downloads' if matrix.folder.is_remote else 'reads'} {_megabytes(matrix.size)}: "
        f"one matrix of {matrix.rows:,} × {matrix.width:,} in {matrix.dtype}."
    )


def _megabytes(size: int) -> str:
    return f"{size / limits.MB:,.{1 if size < 10 * limits.MB else 0}f} MB"


def candidates(result: Undertrained) -> pd.DataFrame:
    frame = result.candidates()
    longer = [listed(list(map(visible, each)), 4, " │ ") for each in frame["part_of"]]
    shown = {"id": frame["id"], "token": frame["text"].map(visible), "score": frame["score"]}
    return pd.DataFrame(shown | {"part of": longer})


def by_id_chart(result: Undertrained) -> alt.LayerChart:
    """The median and the middle nine tenths of the scores along the ids, and each candidate."""
    frame = result.to_frame().dropna(subset="score")
    groups = frame.groupby(frame["id"] * _ID_BINS // len(result.scores))
    spread = groups["score"].quantile(np.array([0.05, 0.5, 0.95])).unstack()
    spread = spread.set_axis(["low", "median", "high"], axis=1).assign(id=groups["id"].mean())
    lowest = frame[frame["candidate"]].head(_MOST_POINTS)
    x = alt.X("id:Q", title="Token id").scale(domain=[0, len(result.scores)], nice=False)
    base, title = alt.Chart(spread).encode(x=x.axis(tickCount=6)), result.measure.capitalize()
    band = base.mark_area(color=ACCENT, opacity=0.25).encode(
        y=alt.Y("low:Q", title=title), y2="high:Q"
    )
    median = base.mark_line(color=ACCENT, strokeWidth=1.5).encode(y=alt.Y("median:Q", title=title))
    points = (
        alt.Chart(lowest[["id", "score"]].assign(piece=lowest["piece"].map(visible)))
        .mark_circle(color=_CANDIDATE, size=28, opacity=0.8)
        .encode(
            x=x,
            y=alt.Y("score:Q", title=title),
            tooltip=["piece:N", "id:Q", alt.Tooltip("score:Q", format=".4f")],
        )
    )
    rule = _threshold(result).encode(y=alt.Y("threshold:Q", title=title))
    key = "Dots are candidates; the line is the median, the band 90% of tokens"
    return _finished([band, median, rule, points], key)


def histogram(result: Undertrained) -> alt.LayerChart:
    """On a logarithmic scale, or the few low scores would not show."""
    frame = result.to_frame()  # Special and unused tokens may score low, and are no candidates.
    scores = frame["score"][frame["candidate"] | (frame["score"] >= result.threshold)]
    counts, edges = np.histogram(scores[np.isfinite(scores)], _SCORE_BINS)
    bins = pd.DataFrame({"from": edges[:-1], "to": edges[1:], "tokens": counts})
    bins["color"] = np.where(bins["to"] <= result.threshold, _CANDIDATE, ACCENT)
    title, floor = result.measure.capitalize(), 0.7
    ticks = [10**power for power in range(len(str(counts.max())))]
    bars = (
        alt.Chart(bins[bins["tokens"] > 0])
        .mark_rect()
        .encode(
            x=alt.X("from:Q", title=title).axis(tickCount=6),
            x2="to:Q",
            y=alt.Y("tokens:Q", title="Tokens")
            .scale(type="log", domainMin=floor, nice=False)
            .axis(values=ticks, format=",d"),
            y2=alt.datum(floor),
            color=alt.Color("color:N", scale=None),
            tooltip=[
                *(alt.Tooltip(f"{end}:Q", format=".3f") for end in ("from", "to")),
                "tokens:Q",
            ],
        )
    )
    rule = _threshold(result).encode(x=alt.X("threshold:Q", title=title))
    return _finished([bars, rule], "Candidates are left of the dashed line")


def _threshold(result: Undertrained) -> alt.Chart:
    data = pd.DataFrame({"threshold": [result.threshold]})
    return alt.Chart(data).mark_rule(color=GREY, strokeDash=[4, 3])


def _finished(layers: list[Any], key: str) -> alt.LayerChart:
    title = alt.Title(key, anchor="start", fontSize=12, fontWeight="normal", color=INK)
    return alt.LayerChart(layer=layers, title=title).properties(width="container", height=_HEIGHT)
