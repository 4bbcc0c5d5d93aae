"""Audits as tables and as a grid."""

from collections.abc import Sequence
from typing import Any

import altair as alt

from explorer.analysis.auditing import CHECKS, Audit
from explorer.views.palette import short_labels
from explorer.views.tables import for_display

MARKS = {"error": "✕ error", "warning": "▲ warning", "info": "● note"}
_FILLS = {
    MARKS["error"]: "#f5a9aa",
    MARKS["warning"]: "#fbe0a6",
    MARKS["info"]: "#dbe5f9",
    "✓ passed": "#d3eee5",
    "– not run": "#eceff4",
}


def parts(audit: Audit) -> list[Any]:
    frame = audit.to_frame()[["severity", "title", "detail", "example"]]
    frame["example"] = frame["example"].str[:60]
    return [audit.summary, for_display(frame, exact=("example",))]


def heading(check: str) -> str:
    return check[0].upper() + check[1:]


def audits_chart(audits: Sequence[Audit]) -> alt.LayerChart:
    """A column a tokenizer and a row a check, with the gravest finding in each cell."""
    labels = short_labels([audit.name for audit in audits])
    cells = []
    for audit in audits:
        for check in CHECKS:
            found = [finding for finding in audit.findings if finding.check == check]
            other = "✓ passed" if check in audit.passed else "– not run"
            result = MARKS[found[0].severity] if found else other
            cells.append(
                {
                    "tokenizer": labels[audit.name],
                    "check": heading(check),
                    "mark": result[0],
                    "result": f"{result[0]} {found[0].brief}" if found else result,
                    "fill": _FILLS[result],
                    "finding": "; ".join(f"{f.severity}: {f.title}" for f in found) or result[2:],
                }
            )
    crowded = len(audits) > 4
    axis = alt.Axis(
        orient="top",
        labelAngle=-30 if crowded else 0,
        labelLimit=150 if crowded else alt.expr("bandwidth('x') - 4"),
        labelOverlap=False,
        ticks=False,
        domain=False,
    )
    base = alt.Chart(alt.Data(values=cells)).encode(
        x=alt.X("tokenizer:N", sort=None, title=None, axis=axis).scale(paddingInner=0.03),
        y=alt.Y("check:N", sort=None, title=None)
        .axis(labelLimit=200, ticks=False, domain=False)
        .scale(paddingInner=0.12),
        tooltip=["tokenizer:N", "finding:N"],
    )
    boxes = base.mark_rect(cornerRadius=4).encode(fill=alt.Fill("fill:N", scale=None))
    text = alt.expr("bandwidth('x') > 95 ? datum.result : datum.mark")
    marks = base.mark_text(color="#1c212b", fontSize=12, text=text)
    return alt.LayerChart(layer=[boxes, marks]).properties(width="container", height=alt.Step(25))
