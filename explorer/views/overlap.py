"""Charts of what vocabularies share."""

from typing import Any

import altair as alt
import pandas as pd

from explorer.analysis.overlapping import Overlap
from explorer.views.palette import ACCENT, GREY, INK, PICK, short_labels, tokenizer_color

_MOST_INTERSECTIONS = 12
_BAR_PIXELS, _ROW_PIXELS = 130, 22
_FIGURES = {"angle": (270, 0), "align": ("left", "center"), "dx": (3, 0), "dy": (0, -7)}


def parts(overlap: Overlap) -> list[Any]:
    charts = [heat_map(overlap), intersections_chart(overlap)] if len(overlap.names) > 1 else []
    return [repr(overlap).strip("<>"), overlap.to_frame(), *charts]


def heat_map(overlap: Overlap, measure: str = "jaccard") -> alt.LayerChart:
    """`jaccard`, or `containment`: the share of the row's tokens that the column has too.

    A click sets the places `row` and `column` of two tokenizers.
    """
    labels, place = short_labels(overlap.names), overlap.names.index
    rows = [
        (labels[a], labels[b], place(a), place(b), pair.shared, pair.jaccard, contained)
        for pair in overlap.to_frame().itertuples()
        for a, b, contained in ((pair.a, pair.b, pair.a_in_b), (pair.b, pair.a, pair.b_in_a))
    ]
    columns = ["of", "in", "row", "column", "shared", "jaccard", "containment"]
    order = alt.Scale(domain=list(labels.values()), paddingInner=0.06)
    axis: dict[str, Any] = {"title": None, "labelLimit": 130, "labelOverlap": False, "grid": False}
    cell = f"(width / {len(labels)})"
    slant = alt.ExprRef(f"{cell} < 30 ? -90 : -30")
    base = alt.Chart(pd.DataFrame(rows, columns=columns)).encode(
        x=alt.X("in:N", scale=order, axis=alt.Axis(labelAngle=slant, labelAlign="right", **axis)),
        y=alt.Y(
            "of:N", scale=order, axis=alt.Axis(labelBaseline="middle", labelFlush=False, **axis)
        ),
        tooltip=[
            "of:N",
            "in:N",
            alt.Tooltip("shared:Q", format=","),
            *(alt.Tooltip(f"{name}:Q", format=".1%") for name in ("jaccard", "containment")),
        ],
    )
    shades = alt.Scale(domain=[0, 1], range=[0.06, 0.8])
    cells = base.mark_rect(cornerRadius=3, cursor="pointer", color=ACCENT).encode(
        fillOpacity=alt.FillOpacity(f"{measure}:Q", scale=shades, legend=None)
    )
    size = alt.ExprRef(f"min(12, {cell} / {3.4 if len(labels) < 7 else 2.6})")
    figures = base.mark_text(fontSize=size, color=INK).encode(
        text=alt.Text(f"{measure}:Q", format=".1%" if len(labels) < 7 else ".0%")
    )
    # A clear sheet on top takes the clicks that would land on the figures.
    pick = alt.selection_point(PICK, fields=["row", "column"], toggle=False)
    sheet = base.mark_rect(opacity=0.001, cursor="pointer").add_params(pick)
    height = max(300, 28 * len(labels) + 90)
    return alt.LayerChart(layer=[cells, figures, sheet], height=height, width="container")


def intersections_chart(overlap: Overlap) -> alt.LayerChart:
    """The largest `intersections` as bars, over dots that say whose they are.

    A click sets the `rank` of one.
    """
    labels = short_labels(overlap.names)
    largest = overlap.intersections.head(_MOST_INTERSECTIONS)
    top = _BAR_PIXELS + 26
    bars = pd.DataFrame(
        {
            "rank": range(len(largest)),
            "tokens": largest["tokens"],
            "in exactly": [", ".join(map(labels.__getitem__, m)) for m in largest["members"]],
            "top": top - (_BAR_PIXELS * largest["tokens"] / largest["tokens"].max()).clip(1),
        }
    )
    rows = pd.DataFrame({"name": overlap.names, "tokenizer": labels.values()})
    rows["top"] = top + _ROW_PIXELS * (rows.index + 0.8)
    dots = rows.merge(bars[["rank"]], "cross")
    dots["member"] = [
        name in largest["members"][rank]
        for name, rank in zip(dots["name"], dots["rank"], strict=True)
    ]
    x = alt.X("rank:O", axis=None, scale=alt.Scale(paddingInner=0.2))
    y, bottom = alt.Y("top:Q", scale=None, axis=None), top + _ROW_PIXELS * (len(rows) + 0.4)
    pick = alt.selection_point(PICK, fields=["rank"], empty=False, toggle=False)
    over_bars, members = alt.Chart(bars).encode(x, y), alt.Chart(dots[dots["member"]]).encode(x, y)
    narrow = f"width / {len(bars)} < 29"  # Then the figures stand on end.
    turned: dict[str, Any] = {
        name: alt.ExprRef(f"{narrow} ? {upright!r} : {level!r}")
        for name, (upright, level) in _FIGURES.items()
    }
    layers = [
        over_bars.mark_rect(color=ACCENT).encode(y2=alt.value(top)),
        over_bars.mark_text(fontSize=10, color=INK, **turned).encode(
            text=alt.Text("tokens:Q", format=".3~s")
        ),
        alt.Chart(dots).mark_circle(size=16, color=GREY, opacity=0.35).encode(x, y),
        members.mark_line(color=GREY, strokeWidth=1.5).encode(detail="rank:O"),
        members.mark_circle(size=110, opacity=1).encode(
            tokenizer_color(overlap.names).legend(None)
        ),
        alt.Chart(rows)
        .mark_text(align="right", dx=-6, color=INK, limit=130)
        .encode(y, x=alt.value(0), text="tokenizer:N"),
        over_bars.mark_rect(color=GREY, cursor="pointer")
        .encode(
            y=alt.value(0),
            y2=alt.value(bottom),
            opacity=alt.when(pick).then(alt.value(0.2)).otherwise(alt.value(0.001)),
            tooltip=["in exactly:N", alt.Tooltip("tokens:Q", format=",")],
        )
        .add_params(pick),
    ]
    return alt.LayerChart(layer=layers, height=int(bottom) + 20, width="container")
