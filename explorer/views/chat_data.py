"""The check of chat data."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from explorer.prompts.chat_data.report import ChatReport
from explorer.support.wording import counted, listed
from explorer.views.palette import GREY, short_labels, tokenizer_color

if TYPE_CHECKING:
    import altair as alt

CUT = "cut by the context"
_POINTS = 200


def parts(report: ChatReport) -> list[Any]:
    rows = rows_to_look_at(report)
    listing = [rows.assign(tokenizer=names_of(report, rows))] if len(rows) else []
    remarks = [*report.failures.values(), *notes(report)]
    return [verdict(report), totals(report), *remarks, length_chart(report), *listing]


def verdict(report: ChatReport) -> str:
    frame = report.to_frame()

    def amount(column: str) -> str:
        least, most = frame[column].min(), frame[column].max()
        return f"{most:,}" if least == most else f"{least:,} to {most:,}"

    def some(column: str, one: str, several: str, none: str) -> str:
        most = frame[column].max()
        return f"{amount(column)} {one if most == 1 else several}" if most else none

    rows = counted(int((frame["conversations"] + frame["skipped"]).max()), "row")
    cut = amount("cut") if frame["cut"].any() else "none"
    sentences = [
        some("faulty", "row is faulty.", "rows are faulty.", "No row is faulty."),
        f"A context of {report.context:,} tokens cuts {cut} of {rows}.",
        some(
            "no_loss", "has no loss token to learn from.", "have no loss token to learn from.", ""
        ),
    ]
    return " ".join(filter(None, sentences))


def totals(report: ChatReport) -> pd.DataFrame:
    """`to_frame`'s main columns, for people to read."""
    frame = report.to_frame()

    def written(column: str, form: str) -> list[str]:
        return ["–" if pd.isna(value) else format(value, form) for value in frame[column]]

    return pd.DataFrame(
        {
            "Tokenizer": list(short_labels(report.names).values()),
            "Counted": written("conversations", ","),
            "Tokens": written("tokens", ","),
            "Template": written("template_share", ".1%"),
            "Loss tokens": written("loss_tokens", ","),
            "Median": written("length_p50", ",.0f"),
            "Longest": written("length_max", ","),
            "Cut": written("over_context", ".1%"),
            "No loss": written("no_loss", ","),
            "Faulty": written("faulty", ","),
        }
    )


def notes(report: ChatReport) -> list[str]:
    frame, labels = report.to_frame(), short_labels(report.names)
    found = [
        f"{labels[name]}: the template drops reasoning from {counted(rows, 'conversation')}, "
        "so the model is not trained on it."
        for name, rows in zip(frame["tokenizer"], frame["reasoning_dropped"], strict=True)
        if rows
    ]
    return [*found, f"Not read: {listed(report.left_out)}."] if report.left_out else found


def rows_to_look_at(report: ChatReport) -> pd.DataFrame:
    """The findings, and then the rows that are only cut. What tokenizers share is listed once.

    `tokenizer` holds a tuple of names.
    """
    cut = report.conversations().query("cut and loss_tokens_kept > 0")
    details = [
        f"It has {tokens:,} tokens, and keeps {kept:,} of its {loss:,} loss tokens."
        for tokens, kept, loss in cut[["tokens", "loss_tokens_kept", "loss_tokens"]].to_numpy()
    ]
    findings = report.findings_frame()
    shared: dict[tuple[Any, ...], tuple[str, ...]] = {}
    for frame in findings, cut.assign(cause=CUT, detail=details)[findings.columns]:
        for name, *row in frame.to_numpy(object).tolist():
            shared[tuple(row)] = (*shared.get(tuple(row), ()), name)
    order = {source: place for place, source in enumerate(report.sources)}
    keys = sorted(shared, key=lambda key: (key[2] == CUT, order[key[0]], key[1]))
    rows = pd.DataFrame(keys, columns=["source", "line", "cause", "detail"])
    rows.insert(3, "tokenizer", pd.Series([shared[key] for key in keys], dtype=object))
    return rows if len(report.sources) > 1 else rows.drop(columns="source")


def names_of(report: ChatReport, rows: pd.DataFrame) -> list[str]:
    """The tokenizers of each of `rows_to_look_at`, in words."""
    labels = short_labels(report.names)
    words = {names: ", ".join(map(labels.__getitem__, names)) for names in set(rows["tokenizer"])}
    if len(labels) > 1:
        words[tuple(report.names)] = "all"
    return [words[names] for names in rows["tokenizer"]]


def length_chart(report: ChatReport, selection: Sequence[str] = ()) -> alt.LayerChart:
    """The share of conversations that fit in each length, with the context as a rule.

    `selection` names the tokenizers by which colours are given out, if there are more.
    """
    import altair as alt

    labels, curves = short_labels(selection or report.names), []
    color = tokenizer_color(list(labels)).legend(
        values=[labels[name] for name in report.names], orient="top", title=None
    )
    for name, own in report.conversations().groupby("tokenizer", sort=False):
        lengths = np.sort(own["tokens"].to_numpy())
        points = np.unique(lengths[np.linspace(0, len(lengths) - 1, _POINTS).round().astype(int)])
        shares = lengths.searchsorted(points, "right") / len(lengths)
        curves += [
            (labels[name], max(n, 1), s) for n, s in zip(points.tolist(), shares, strict=True)
        ]
    axis = alt.X("tokens:Q", title="Tokens in a conversation, with its template").scale(
        type="log", nice=False, padding=12
    )
    lines = (
        alt.Chart(pd.DataFrame(curves, columns=["tokenizer", "tokens", "share"]))
        .mark_line(interpolate="step-after", point=len(curves) == len(report.names))
        .encode(
            x=axis,
            y=alt.Y("share:Q", title="Conversations that fit", axis=alt.Axis(format="%")),
            color=color,
            tooltip=["tokenizer:N", "tokens:Q", alt.Tooltip("share:Q", format=".1%")],
        )
    )
    context = alt.Chart(pd.DataFrame({"tokens": [report.context], "text": ["context"]}))
    rule = context.mark_rule(color=GREY, strokeDash=[4, 3]).encode(x=axis)
    label = context.mark_text(color=GREY, align="right", dx=-5, dy=-8, y="height")
    return (lines + rule + label.encode(x=axis, text="text:N")).properties(height=280)
