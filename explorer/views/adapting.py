"""What extending or pruning gains and costs: in words, as a curve and as tables."""

from typing import Any

import altair as alt
import pandas as pd

from explorer.training import Study
from explorer.views.palette import ACCENT, GREY, INK

_NEAR_FLOOR = 1.1
_NOTABLE_LOSS = 0.001


def parts(study: Study) -> list[Any]:
    size = study.sizes[-1]
    table = study.to_frame().astype({"size": object}).fillna({"size": "original"})
    return [verdict(study, size), curve_chart(study), table, study.side_effects(size)]


def verdict(study: Study, size: int) -> str:
    frame = study.to_frame()
    before, after = frame.iloc[0], frame[frame["size"].eq(size).fillna(False)].iloc[0]
    rows, change = int(after["entries"] - before["entries"]), after["change"]
    entries = f"{rows:,} new entries" if rows >= 0 else f"{after['entries']:,.0f} entries"
    sentences = [
        f"With {entries}, the held-out text takes {after['tokens']:,.0f} tokens instead of "
        f"{before['tokens']:,.0f}: {abs(change):.1%} {'more' if change > 0 else 'fewer'}.",
        _cost(rows, study.width),
    ]
    if abs(after["lost"] - before["lost"]) >= _NOTABLE_LOSS:
        sentences.append(
            f"It loses {after['lost']:.1%} of the characters, where the original loses "
            f"{before['lost']:.1%}, and lost text takes few tokens."
        )
    if study.floor and after["tokens"] < study.floor * _NEAR_FLOOR:
        sentences.append(
            f"More entries cannot help: the pre-tokenizer cuts this text into {study.floor:,} "
            "parts, and no token reaches across them."
        )
    return " ".join(sentences)


def _cost(rows: int, width: int | None) -> str:
    verb = "adds" if rows >= 0 else "saves"
    if width is None:
        return f"That {verb} {abs(rows):,} embedding rows; its files do not say how wide they are."
    return f"That {verb} {abs(rows) * width:,} embedding parameters, at {width:,} an entry."


def curve_chart(study: Study, chosen: int | None = None) -> Any:
    """Held-out tokens against size. Dashed rules mark the original, and the floor if it is near."""
    frame, extends = study.to_frame(), study.kind == "extend"
    original = frame["tokens"][0]
    points = frame.assign(size=frame["size"].fillna(0)) if extends else frame[1:]
    points = points.assign(chosen=points["size"] == (chosen or study.sizes[-1]))
    levels = {"The original": original}
    if study.floor and frame["tokens"].min() < 2 * study.floor:
        levels["The floor that the pre-tokenizer sets"] = study.floor
    y = alt.Y(
        "tokens:Q",
        title="Held-out tokens",
        scale=alt.Scale(domainMin=0) if extends else alt.Scale(zero=False, padding=20),
    )
    numbers = points[["size", "tokens", "change", "lost", "chosen"]].astype(float)
    base = alt.Chart(numbers.assign(label=numbers["change"].map("{:+.1%}".format))).encode(
        x=alt.X(
            "size:Q",
            title="New entries" if extends else "Entries kept",
            scale=alt.Scale(zero=extends, padding=0 if extends else 30, nice=True),
            axis=alt.Axis(grid=False, tickCount=8, labelOverlap=True),
        ),
        y=y,
        tooltip=[
            alt.Tooltip("size:Q", format=","),
            alt.Tooltip("tokens:Q", format=","),
            alt.Tooltip("change:Q", format="+.1%"),
            alt.Tooltip("lost:Q", format=".2%"),
        ],
    )
    rules = alt.Chart(pd.DataFrame({"label": list(levels), "tokens": list(levels.values())}))
    picked = base.transform_filter("datum.chosen")
    return alt.layer(
        rules.mark_rule(color=GREY, strokeDash=[3, 3]).encode(y=y),
        rules.mark_text(color=INK, align="right", dy=9).encode(
            x=alt.value("width"), y=y, text="label:N"
        ),
        base.mark_line(color=ACCENT),
        base.mark_point(color=ACCENT, filled=True, size=45, opacity=1),
        picked.mark_point(color=ACCENT, size=220, strokeWidth=2, opacity=1),
        picked.mark_text(color=INK, dy=-18, fontWeight="bold").encode(text="label:N"),
    ).properties(height=300)


def side_effects_table(frame: pd.DataFrame) -> pd.DataFrame:
    """The most changed first, with pieces as text."""
    shown = frame.sort_values("changed", ascending=False, kind="stable")
    pieces = {side: shown[side].map("│".join, na_action="ignore") for side in ("before", "after")}
    return shown.assign(**pieces)
