"""Charts of what vocabularies are made of: a column a tokenizer, a row a group.

A click sets the `column` of a tokenizer, a `group`, and any `stretch`.
"""

from collections.abc import Sequence
from typing import Any

import altair as alt
import pandas as pd

from explorer.analysis import vocabulary_statistics as statistics
from explorer.analysis.vocabulary_table import PARTIAL, SPECIAL, table_of
from explorer.core.vocabulary import Vocabulary
from explorer.loading import Specs, load_all
from explorer.views.palette import GREY, INK, PICK, short_labels, tokenizer_color
from explorer.views.tables import for_display

OTHER_SCRIPTS = "Other scripts"
_SCRIPT_ROWS = 12
_ROW_PIXELS = 24
_MOST_WITH_BARS = 5


def parts(vocabulary: Vocabulary) -> list[Any]:
    frame = table_of(vocabulary).frame
    special = int(frame["kind"].isin(["special", "unknown"]).sum())
    counts = {by: frame[by].value_counts().loc[lambda n: n > 0] for by in ("script", "class")}
    sample = frame.iloc[:: max(1, len(frame) // 10)][["id", "piece", "bytes", "script", "class"]]
    return [
        f"{vocabulary.name}: {len(frame):,} entries, of which {special:,} special",
        *(
            f"By {by}: " + ", ".join(f"{group} {n:,}" for group, n in tally.head(8).items())
            for by, tally in counts.items()
        ),
        for_display(sample, exact=("piece",)),
    ]


def leading_scripts(counts: pd.DataFrame) -> list[str]:
    """The scripts of a `breakdown` that get a row of their own."""
    totals = counts.groupby("group", observed=True)["share"].sum()
    scripts = totals.drop([PARTIAL, SPECIAL], errors="ignore").nlargest(_SCRIPT_ROWS).index
    return [*scripts, *(group for group in (PARTIAL, SPECIAL) if group in totals)]


def breakdown_chart(tokenizers: Specs, by: str = "script") -> alt.LayerChart:
    """Each vocabulary's tokens by `script`, `class` or `length`, as shares on one scale."""
    tokenizers = load_all(tokenizers)
    names = [tokenizer.name for tokenizer in tokenizers]
    counts = statistics.breakdown(tokenizers, by)
    order = counts["group"].drop_duplicates().sort_values().tolist()
    if by == "script":
        counts, order = _folded(counts, leading_scripts(counts), [])
    data = _placed(counts, names)
    data["cell_end"] = data["column"] + 0.97
    data["length"] = data["share"] / data["share"].max()
    cell, figure_pixels = f"(width / {len(names)})", 50 if len(names) <= 4 else 36
    if len(names) <= _MOST_WITH_BARS:  # The longest bar leaves room for its figure.
        end = f"max(0.006, datum.length * clamp(1 - {figure_pixels} / {cell}, 0.1, 0.68))"
    else:  # A cell is shaded, with its figure in the middle.
        end = "0.485"
    base = _grid(data, names, order, "column").transform_calculate(bar_end=f"datum.column + {end}")
    pick = _pick("column", "group")
    tips = ["tokenizer:N", alt.Tooltip("group:N", title=by), *_COUNT_TIPS]
    figure = alt.Text("tokens:Q", format="," if len(names) <= 4 else ".3~s")
    if len(names) <= _MOST_WITH_BARS:
        bars = base.mark_bar(height=16, cornerRadiusEnd=2).encode(x2="bar_end:Q")
        figures = base.mark_text(align="left", dx=4, fontSize=11, color=INK)
    else:
        scale = alt.Scale(type="sqrt", domain=[0, 1], range=[0.04, 0.75])
        shade = alt.FillOpacity("share:Q", scale=scale, legend=None)
        bars = base.mark_rect(cornerRadius=2).encode(x2="cell_end", fillOpacity=shade)
        figures = base.mark_text(fontSize=alt.ExprRef(f"min(11, {cell} / 2.8)"), color=INK)
    bars = bars.encode(color=_color(names))
    figures = figures.encode(x=alt.X("bar_end:Q", axis=None), text=figure)
    # The whole cell takes the click, since a bar may be a pixel wide.
    cells = base.mark_rect(color=GREY, cursor="pointer").encode(
        x2="cell_end",
        opacity=alt.when(pick).then(alt.value(0.25)).otherwise(alt.value(0.001)),
        tooltip=tips,
    )
    return _finished([bars, figures, cells.add_params(pick)], names, order)


def scripts_by_id_chart(tokenizers: Specs) -> alt.LayerChart:
    """How the mix of scripts changes from the first tenth of each vocabulary to the last."""
    tokenizers = load_all(tokenizers)
    names = [tokenizer.name for tokenizer in tokenizers]
    leading = leading_scripts(statistics.breakdown(tokenizers))
    counts = statistics.scripts_by_id(tokenizers)
    counts, order = _folded(counts, leading, ["stretch", "first_id", "last_id"])
    data, step = _placed(counts, names), 0.92 / statistics.TENTHS
    data["left"] = data["column"] + data["stretch"] * step
    data["right"] = data["left"] + 0.9 * step
    data["ids"] = [
        f"{a:,} to {b:,}" for a, b in zip(data["first_id"], data["last_id"], strict=True)
    ]
    pick = _pick("column", "group", "stretch")
    scale = alt.Scale(type="sqrt", domain=[0, 1], range=[0.06, 1])
    cells = (
        _grid(data, names, order, "left")
        .mark_rect(cursor="pointer", strokeWidth=2)
        .encode(
            x2="right",
            color=_color(names),
            fillOpacity=alt.FillOpacity("share:Q", scale=scale, legend=None),
            stroke=alt.when(pick).then(alt.value(GREY)).otherwise(alt.value("transparent")),
            tooltip=["tokenizer:N", alt.Tooltip("group:N", title="script"), "ids:N", *_COUNT_TIPS],
        )
    )
    return _finished([cells.add_params(pick)], names, order)


_COUNT_TIPS = [alt.Tooltip("tokens:Q", format=","), alt.Tooltip("share:Q", format=".2%")]


def _folded(
    counts: pd.DataFrame, leading: list[str], keys: list[str]
) -> tuple[pd.DataFrame, list[str]]:
    group = counts["group"].astype(str).where(counts["group"].isin(leading), OTHER_SCRIPTS)
    summed = counts.groupby(["tokenizer", group, *keys])[["tokens", "share"]].sum().reset_index()
    return summed, [*leading, OTHER_SCRIPTS] if (group == OTHER_SCRIPTS).any() else leading


def _placed(counts: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    return counts.assign(
        column=counts["tokenizer"].map(names.index),
        tokenizer=counts["tokenizer"].map(short_labels(names)),
        group=counts["group"].astype(str),
    )


def _pick(*fields: str) -> Any:
    return alt.selection_point(PICK, fields=list(fields), empty=False, toggle=False)


def _color(names: Sequence[str]) -> alt.Color:
    return tokenizer_color(names).legend(None)


def _grid(data: pd.DataFrame, names: Sequence[str], order: list[str], left: str) -> alt.Chart:
    """Columns are places on one axis, since facets would not follow the page's width."""
    across = alt.Scale(domain=[0, len(names)], nice=False)
    down = alt.Scale(domain=order, paddingInner=0.12)
    return alt.Chart(data).encode(
        x=alt.X(f"{left}:Q", scale=across, axis=None),
        y=alt.Y("group:N", scale=down, axis=alt.Axis(title=None, grid=False, labelOverlap=False)),
    )


def _finished(layers: list[alt.Chart], names: Sequence[str], order: list[str]) -> alt.LayerChart:
    labels = pd.DataFrame({"tokenizer": short_labels(names).values(), "column": range(len(names))})
    crowded = len(names) > _MOST_WITH_BARS
    room: Any = 150 if crowded else alt.ExprRef(f"width / {len(names)} - 6")
    steep = alt.ExprRef(f"width / {len(names)} < 30 ? 290 : 325")
    slant: dict[str, Any] = {"angle": steep, "dx": 12, "dy": 4} if crowded else {"dy": -6}
    headings = (
        alt.Chart(labels)
        .mark_text(align="left", baseline="bottom", fontWeight=600, color=INK, limit=room, **slant)
        .encode(
            x=alt.X("column:Q", axis=None),
            y=alt.value(0),
            text="tokenizer:N",
            tooltip="tokenizer:N",
        )
    )
    height = _ROW_PIXELS * len(order) + (120 if crowded else 60)
    return alt.LayerChart(layer=[*layers, headings], height=height, width="container")
