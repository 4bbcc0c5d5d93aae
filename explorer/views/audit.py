"""Audits as tables and as a grid."""

from collections.abc import Sequence
from typing import Any

import altair as alt

from explorer.analysis.auditing import CHECKS, Audit
from explorer.views.palette import INK, PICK, short_labels
from explorer.views.tables import for_display

MARKS = {"error": "✕ error", "warning": "▲ warning", "info": "○ note"}
_FILLS = {
    MARKS["error"]: "#e5383b70",
    MARKS["warning"]: "#e8a83a55",
    MARKS["info"]: "#4c78d92a",
    "✓ passed": "#2fa58a2a",
    "– not run": "#8591a322",
}
_KEY = "  ·  ".join(_FILLS)
_PENDING = "… to come"


def parts(audit: Audit) -> list[Any]:
    frame = audit.to_frame()[["severity", "title", "detail", "example"]]
    frame["example"] = frame["example"].str[:60]
    return [audit.summary, for_display(frame, exact=("example",))]


def heading(check: str) -> str:
    return check[0].upper() + check[1:]


def _without_findings(audit: Audit, check: str) -> str:
    if check in audit.pending:
        return _PENDING
    return "✓ passed" if check in audit.passed else "– not run"


def audits_chart(audits: Sequence[Audit]) -> alt.LayerChart:
    """A column a tokenizer and a row a check, with the gravest finding in each cell.

    A click sets the `column` of a tokenizer.
    """
    labels = short_labels([audit.name for audit in audits])
    cells = []
    for column, audit in enumerate(audits):
        for check in CHECKS:
            found = [finding for finding in audit.findings if finding.check == check]
            result = MARKS[found[0].severity] if found else _without_findings(audit, check)
            cells.append(
                {
                    "tokenizer": labels[audit.name],
                    "column": column,
                    "check": heading(check),
                    "mark": result[0],
                    "result": f"{result[0]} {found[0].brief}" if found else result,
                    "fill": _FILLS.get(result, "#8591a310"),
                    "finding": "; ".join(f"{f.severity}: {f.title}" for f in found) or result[2:],
                }
            )
    slant, limit = (-30, "150") if len(audits) > 4 else (0, "bandwidth('x') - 4")
    narrow = "bandwidth('x') < 70"
    axis = alt.Axis(
        orient="top",
        labelAngle=alt.expr(f"{narrow} ? -90 : {slant}"),
        labelLimit=alt.expr(f"{narrow} ? 110 : {limit}"),
        labelAlign=alt.expr(f"{narrow} || {slant} ? 'left' : 'center'"),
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
    pick = alt.selection_point(PICK, fields=["column"], toggle=False)
    boxes = base.mark_rect(cornerRadius=4).encode(fill=alt.Fill("fill:N", scale=None))
    # A clear sheet on top takes the clicks that would land on the words.
    sheet = base.mark_rect(opacity=0.001, cursor="pointer").add_params(pick)
    text = alt.expr("bandwidth('x') > 95 ? datum.result : datum.mark")
    marks = base.mark_text(color=INK, fontSize=12, text=text)
    key = alt.Title(
        _KEY, orient="bottom", anchor="end", fontSize=12, fontWeight="normal", color=INK
    )
    chart = alt.LayerChart(layer=[boxes, marks, sheet], title=key)
    return chart.properties(width="container", height=alt.Step(25))
