"""What a trained tokenizer gains, in words, and a sweep over sizes as a chart."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import pandas as pd

from explorer.corpus.report import Report
from explorer.training import Sweep
from explorer.views.palette import GREY, INK, short_labels, tokenizer_color


def parts(sweep: Sweep) -> list[Any]:
    return [sweep_chart(sweep), sweep.to_frame(), *filter(None, [sweep.left_out])]


def standing(report: Report, name: str) -> str:
    """One tokenizer's count against each of the others that can be ranked."""
    labels, ranking = short_labels(report.names), report.ranking().set_index("tokenizer")
    ours = ranking.loc[name]
    if ours["lossy_groups"]:
        return (
            f"{labels[name]} loses {ours['lost']:.1%} of the characters, so its count says little."
        )
    ratios = ours["tokens"] / ranking["tokens"][ranking["rank"].notna()].drop(name)
    against = [
        f"{abs(ratio - 1):.0%} {'fewer' if ratio < 1 else 'more'} than {labels[other]}"
        for other, ratio in ratios.sort_values().items()
    ]
    needs = (
        f"{labels[name]} needs {ours['tokens']:,} tokens{': ' * bool(against)}{', '.join(against)}."
    )
    return " ".join(filter(None, [needs, report.layout_note(None, labels)]))


def sweep_chart(sweep: Sweep, among: Sequence[str] = ()) -> Any:
    """Held-out bytes per token against size. A point that loses much text is hollow, and says so."""
    frame = sweep.to_frame()
    names = list(dict.fromkeys([*among, *frame["tokenizer"][~frame["trained"]]]))
    frame["tokenizer"] = frame["tokenizer"].replace(short_labels(names))
    named = ~frame["trained"] | (frame["size"] == max(sweep.tokenizers))
    frame["label"] = frame["tokenizer"].where(named, "") + frame["lossy"].map(
        {True: " (loses text)", False: ""}
    ).where(named, "")
    frame["label_height"] = _label_heights(frame, lines=max(17, 1.5 * len(names)))
    base = alt.Chart(frame).encode(
        x=alt.X(
            "size:Q",
            title="Vocabulary size",
            scale=alt.Scale(type="log", padding=50, nice=False),
            axis=alt.Axis(format="~s", grid=False),
        ),
        y=alt.Y(
            "bytes_per_token:Q",
            title="Held-out bytes per token",
            scale=alt.Scale(zero=False, padding=24),
        ),
        tooltip=[
            "tokenizer:N",
            alt.Tooltip("size:Q", format=","),
            alt.Tooltip("bytes_per_token:Q", format=".3f"),
            alt.Tooltip("lost:Q", format=".2%"),
        ],
    )
    fill = alt.condition("datum.lossy", alt.value(0), alt.value(1))
    ours, others = base.transform_filter("datum.trained"), base.transform_filter("!datum.trained")
    color = tokenizer_color(names).legend(None)
    return alt.layer(
        ours.mark_line(color=GREY),
        ours.mark_point(color=GREY, fill=GREY, size=60, opacity=1).encode(fillOpacity=fill),
        ours.mark_text(color=INK, dy=-13, align="right", fontWeight="bold").encode(text="label:N"),
        others.mark_point(shape="diamond", size=130, opacity=1, filled=True, strokeWidth=2).encode(
            color=color,
            stroke=alt.Stroke("tokenizer:N", scale=color["scale"], legend=None),
            fillOpacity=fill,
        ),
        others.mark_rule(strokeDash=[2, 3], opacity=0.7).encode(
            x2=alt.value("width"), y2="label_height:Q", color=color
        ),
        others.mark_text(align="left", dx=5, color=INK, limit=240).encode(
            x=alt.value("width"), y="label_height:Q", text="label:N"
        ),
    ).properties(height=max(340, 30 * len(names) + 60))


def _label_heights(frame: pd.DataFrame, lines: float) -> pd.Series:
    """Level with each reference's point, or lower where the label above is in the way."""
    y = frame["bytes_per_token"].dropna()
    line = (y.max() - y.min()) / lines
    heights: dict[Any, float] = {}
    for row, height in y[~frame["trained"]].sort_values(ascending=False).items():
        heights[row] = min([height, *(above - line for above in heights.values())])
    return pd.Series(heights, dtype=float)


def opening(text: str, most: int) -> str:
    """Its first lines or words: part of a word would show a cut that the text never gets.

    >>> opening("The snowy owl", 11)
    'The snowy'
    """
    start = text.strip("\r\n")[: most + 1]
    if len(start) <= most:
        return start
    end = start.rfind("\n" if "\n" in start else " ")
    return start[: end if end > 0 else most].rstrip()
