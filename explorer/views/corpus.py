"""Charts of a report."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from explorer.corpus.measures import MEASURES, Measure, check_measure
from explorer.corpus.reading.sources import ALL
from explorer.corpus.report import Report
from explorer.corpus.results import Results
from explorer.errors import ExplorerError
from explorer.views.numbers import LOSSY_MARK, LOSSY_NOTE, number, with_interval
from explorer.views.palette import GREY, INK, PICK, colors, short_labels
from explorer.views.printed import labelled, meaning

HEAT_MAP_GROUPS = 250

_CURVE_POINTS = 200
_NARROW = "containerSize()[0] < 520"
"""On a phone. In a file there is no container, and this is false."""
_DASHES = [[1, 0], [7, 3], [2, 2], [9, 3, 2, 3], [14, 4], [2, 6]]
_HEAT = "#e2622b"  # One hue, so that it reads by strength alone.


def ranking_chart(report: Report, group: str | None = None) -> Any:
    """Bytes per token with intervals, best first. A tokenizer that loses text gets no bar."""
    frame = report.ranking(group)
    ranked = frame["rank"].notna()
    rows = frame.to_dict("records")
    data = pd.DataFrame(
        {
            "tokenizer": frame["tokenizer"].map(short_labels(report.names)),
            "value": frame["bytes_per_token"].where(ranked),
            "low": frame["bytes_per_token_low"].where(ranked),
            "high": frame["bytes_per_token_high"].where(ranked),
            "label": [with_interval("bytes_per_token", ".2f", row) for row in rows],
        }
    )
    data["label"] = data["label"].where(ranked, "Not ranked: loses text")
    data["brief"] = [f"{value:.2f}" if value > 0 else "Loses text" for value in data["value"]]
    data["end"] = data[["value", "high"]].max(axis=1).fillna(0)
    scale = alt.Scale(domain=[0, (data["end"].max() or 1) * 1.35], nice=False)
    order = alt.Scale(domain=list(data["tokenizer"]))
    base = alt.Chart(data).encode(
        y=alt.Y("tokenizer:N", title=None, scale=order, axis=_names_axis())
    )
    intervals = ", with 95% intervals" if data["low"].notna().any() else ""
    title = _titled(f"Bytes per token{intervals} (more is better)", scope(report, group))
    x = alt.X("value:Q", title=None, scale=scale).axis(tickCount=6, grid=False)
    bars = base.mark_bar(size=18, cornerRadiusEnd=3, opacity=0.75).encode(
        x=x, color=_color(report).legend(None)
    )
    whiskers = base.mark_rule(color=GREY, strokeWidth=2).encode(x="low:Q", x2="high:Q")
    text = alt.ExprRef(f"{_NARROW} ? datum.brief : datum.label")
    labels = base.mark_text(align="left", dx=8, color=INK, fontSize=13, text=text).encode(x="end:Q")
    chart = bars + whiskers + labels
    return chart.properties(height=alt.Step(30), width="container", **title)


def default_measure(results: Results) -> str:
    return "f1" if "f1" in results.measures else results.main_measures[0]


def scope(results: Results, group: str | None) -> str | None:
    """Which group a chart shows, unless the corpus has none."""
    if group is None and len(results.groups) > 1:
        return f"All {len(results.groups):,} groups"
    name = group or results.groups[0]
    return None if results.groups == [ALL] else f"Group: {name}"


def heat_map(report: Results, measure: str | None = None) -> Any:
    """Groups by tokenizers. A click sets a `tokenizer` and a `group`."""
    measure = check_measure(measure or default_measure(report), report.measures)
    if len(report.keys) > 1:
        raise ExplorerError("These results have a row for each change. Use charts.changes.")
    return cell_chart(report, report.to_frame(), "group", measure)


def cell_chart(
    results: Results, frame: pd.DataFrame, down: str, measure: str, of: str | None = None
) -> Any:
    """A shaded cell for each row of a frame. Where text is lost, it is grey and says how much."""
    about, frame = results.measures[measure], labelled(results, frame)
    groups = list(frame.dropna(subset=measure)[down].unique()[:HEAT_MAP_GROUPS])
    frame = frame[frame[down].isin(groups)]
    misleading = frame["lossy"] & (not about.counts_loss)
    rows, labels = frame.to_dict("records"), short_labels(results.names)
    data = pd.DataFrame(
        {
            "tokenizer": frame["tokenizer"],
            down: frame[down],
            "shade": _badness(frame[measure].mask(misleading), about),
            "text": [
                _loss(row) if misleads else _figure(row, measure, about)
                for row, misleads in zip(rows, misleading, strict=True)
            ],
            "value": [with_interval(measure, about.style, row) for row in rows],
        }
    )
    if "lost" in frame:
        data["lost"] = [number(MEASURES["lost"].style, row["lost"]) for row in rows]
    cell_width = f"(width / {len(labels)})"
    longest = max(map(len, labels.values()))
    slanted = f"{cell_width} < {min(6.5 * longest, 170)}"
    top = alt.Axis(
        orient="top",
        labelAngle=alt.ExprRef(f"{_NARROW} ? -90 : {slanted} ? -30 : 0"),
        labelAlign=alt.ExprRef(f"{_NARROW} || {slanted} ? 'left' : 'center'"),
        labelBaseline=alt.ExprRef(f"{_NARROW} ? 'middle' : 'bottom'"),
        labelLimit=170,
        labelOverlap=False,
    )
    base = alt.Chart(data).encode(
        x=alt.X("tokenizer:N", title=None, sort=list(labels.values()), axis=top),
        y=alt.Y(f"{down}:N", title=None, sort=groups, axis=_names_axis()),
        tooltip=["tokenizer", down, alt.Tooltip("value", title=about.heading), *data.columns[5:]],
    )
    shaded = alt.when(alt.datum.shade >= 0)
    strength = alt.FillOpacity(
        "shade:Q", scale=alt.Scale(domain=[0, 1], range=[0.05, 0.72]), legend=None
    )
    cells = base.mark_rect(
        cursor="pointer", stroke=GREY, strokeOpacity=0.3, strokeWidth=0.5
    ).encode(
        color=shaded.then(alt.value(_HEAT)).otherwise(alt.value(GREY)),
        fillOpacity=shaded.then(strength).otherwise(alt.value(0.3)),
    )
    pick = alt.selection_point(PICK, fields=["tokenizer", down], toggle=False)
    characters = max((len(text.removesuffix(" lost")) for text in data["text"]), default=1)
    texts = base.mark_text(
        color=INK,
        fontSize=alt.ExprRef(f"clamp({cell_width} / {0.6 * characters + 1:.1f}, 7, 13)"),
        text=alt.ExprRef(f"{cell_width} < 75 ? replace(datum.text, ' lost', '') : datum.text"),
    )
    stronger = "worse" if about.best else "more"
    key = [f"A stronger shade is {stronger}.", *([LOSSY_NOTE] if misleading.any() else [])]
    parts = "A cell has recall / precision" if measure == "f1" else None
    title = ". ".join(filter(None, [meaning(results, measure), parts, of]))
    chart = cells.add_params(pick) + texts
    return chart.properties(height=alt.Step(27), width="container", **_titled(title, " ".join(key)))


def _figure(row: dict[Any, Any], name: str, measure: Measure) -> str:
    """Recall alone would favour a tokenizer that cuts everywhere, so F1 shows both its parts."""
    if name == "f1":
        return f"{number('.2f', row['recall'])} / {number('.2f', row['precision'])}"
    return number(measure.style, row[name])


def _loss(row: dict[Any, Any]) -> str:
    return f"{LOSSY_MARK} {max(row['lost'], row.get('lost_before', 0)):.0%} lost"


def _titled(text: str | None, subtitle: str | None = None) -> dict[str, Any]:
    if not text:
        return {}
    style: dict[str, Any] = {"fontSize": 13, "fontWeight": "normal", "subtitleFontSize": 11}
    style["limit"] = alt.ExprRef("(containerSize()[0] || 1000) - 10")
    title = alt.Title(
        text,
        subtitle=subtitle or alt.Undefined,
        anchor="start",
        color=INK,
        subtitleColor=GREY,
        **style,
    )
    return {"title": title}


def _badness(values: pd.Series, measure: Measure) -> pd.Series:
    """From 0 to 1, and -1 for no value. Counts and multiples go by their logarithm."""
    scaled = np.log(values) if values.min() > 0 and values.max() > 1 else values
    scaled = -scaled if measure.best == "most" else scaled
    return ((scaled - scaled.min()) / ((scaled.max() - scaled.min()) or 1)).fillna(-1)


def lengths_chart(report: Report, group: str | None = None) -> Any:
    """The share of documents that fit in each number of tokens, with the context limit."""
    curves = {}
    for name in report.names:
        lengths = report.length_counts(name, group)
        shares = np.cumsum(lengths.counts) / lengths.counts.sum()
        kept = np.unique(shares.searchsorted(np.linspace(0, 1, _CURVE_POINTS)))
        curves[name] = {"tokens": np.maximum(lengths.keys[kept], 1), "share": shares[kept]}
    x = alt.X(
        "tokens:Q",
        title="Tokens in a document",
        scale=alt.Scale(type="log", nice=False, padding=12),
    )
    lines = _curves(report, curves, interpolate="step-after").encode(
        x=x,
        y=alt.Y("share:Q", title="Documents that fit", axis=alt.Axis(format="%", tickCount=5)),
        tooltip=["tokenizer", "tokens", alt.Tooltip("share", format=".1%")],
    )
    context = report.settings.context
    limit = alt.Chart(pd.DataFrame({"tokens": [context], "text": [f"Context: {context:,}"]}))
    rule = limit.mark_rule(color=GREY, strokeWidth=1.5).encode(x=x)
    label = limit.mark_text(align="right", dx=-6, dy=-8, y="height", color=INK).encode(
        x=x, text="text"
    )
    return (lines + rule + label).properties(
        height=_height(report), width="container", **_titled(scope(report, group))
    )


def rank_frequency_chart(report: Report, group: str | None = None) -> Any:
    curves = {}
    for name in report.names:
        counts = np.sort(report.id_counts(name, group).counts)[::-1]
        ranks = np.unique(np.geomspace(1, max(len(counts), 1), _CURVE_POINTS).round().astype(int))
        ranks = ranks[: len(counts)]
        curves[name] = {"rank": ranks, "count": counts[ranks - 1]}
    log = alt.Scale(type="log", nice=False, padding=6)
    return (
        _curves(report, curves)
        .encode(
            x=alt.X("rank:Q", title="Rank of the token", scale=log),
            y=alt.Y("count:Q", title="Times used", scale=log),
            tooltip=["tokenizer", "rank", "count"],
        )
        .properties(height=_height(report), width="container", **_titled(scope(report, group)))
    )


def _curves(report: Report, curves: dict[str, dict[str, Any]], **mark: Any) -> Any:
    """Lines that differ in dash as well as in colour. A click on the legend picks one out."""
    labels = short_labels(report.names)
    data = pd.concat(pd.DataFrame(curve).assign(tokenizer=labels[n]) for n, curve in curves.items())
    pick = alt.selection_point(PICK, fields=["tokenizer"], bind="legend")
    dashes = alt.Scale(domain=list(labels.values()), range=_DASHES)
    legend = alt.Legend(
        orient="top", title=None, labelLimit=220, columns=3, symbolType="stroke", symbolSize=500
    )
    return (
        alt.Chart(data)
        .mark_line(point=len(data) <= 2 * len(curves), **mark)
        .encode(
            color=_color(report).legend(legend),
            strokeDash=alt.StrokeDash("tokenizer:N", scale=dashes, legend=legend),
            opacity=alt.when(pick).then(alt.value(1)).otherwise(alt.value(0.12)),
        )
        .add_params(pick)
    )


def _height(report: Report) -> int:
    """The legend takes its rows out of it."""
    return 330 + 12 * len(report.names)


def _color(report: Report) -> Any:
    """A tokenizer that failed keeps its colour, and is left out of the legend."""
    palette = colors([tokenizer.name for tokenizer in report.selected])
    labels = short_labels(report.names)
    scale = alt.Scale(domain=list(labels.values()), range=[palette[name] for name in labels])
    return alt.Color("tokenizer:N", scale=scale)


def _names_axis() -> alt.Axis:
    return alt.Axis(
        labelLimit=alt.ExprRef(f"{_NARROW} ? 100 : 200"),
        labelOverlap=False,
        ticks=False,
        domain=False,
        labelPadding=8,
        labelBaseline="middle",
        labelFlush=False,
    )
