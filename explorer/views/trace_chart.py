"""A word's steps as rows of boxes over its symbols: a tree of merges, or the entries that match."""

from __future__ import annotations

from typing import Any

from explorer.core.trace import Step, Word
from explorer.core.vocabulary import Vocabulary
from explorer.views.palette import GREY
from explorer.views.tables import visible

_SYMBOL_WIDTH, _WIDEST, _ROW = 84, 920, 48
# Each box has a fill of its own, so that its text reads on light and on dark pages.
_FILLS = {"symbol": "#eceff4", "step": "#dbe5f9", "token": "#b4c9f3", "chosen": "#ffd98a"}
_INK, _RING = "#1c212b", "#b86e00"
MOST_MATCHES = 80


def steps_chart(word: Word, vocabulary: Vocabulary, chosen: int | None = None) -> Any:
    """Symbols at the top, steps below them, and the tokens at the bottom, with `chosen` ringed."""
    import altair as alt

    taken = {part[:2] for part in word.parts}
    if word.method != "merges":  # A run of one character matches at every place and length.
        ranked = sorted(word.steps, key=lambda step: (step[:2] not in taken, -(step.value or 0)))
        word = word._replace(steps=ranked[:MOST_MATCHES])
    unit = max(28.0, min(_SYMBOL_WIDTH, _WIDEST / len(word.symbols)))
    rows = _heights(word.steps) if word.method == "merges" else _packed(word.steps)
    bottom = max(rows, default=0) + 1
    boxes = [_box(i, i + 1, 0, symbol, "", "symbol") for i, symbol in enumerate(word.symbols)]
    for number, (step, row) in enumerate(zip(word.steps, rows, strict=True), 1):
        role = "token" if step[:2] in taken else "step"
        note = _note(word, step, number, roomy=unit * (step.end - step.start) >= 104)
        boxes.append(_box(step.start, step.end, row, step.piece, note, role))
    for index, part in enumerate(word.parts):
        sharing = [i for i, other in enumerate(word.parts) if other.start == part.start]
        share = (part.end - part.start) / len(sharing)
        start = part.start + share * sharing.index(index)
        [token] = vocabulary.lookup([part.id])
        note = f"id {part.id}" if unit * share > 56 else str(part.id)
        role = "chosen" if index == chosen else "token"
        boxes.append(_box(start, start + share, bottom, token.piece, note, role, final=True))

    x = alt.X("x:Q", axis=None, scale=alt.Scale(domain=[0, len(word.symbols)], nice=False))
    y = alt.Y("y:Q", axis=None, scale=alt.Scale(domain=[bottom + 1, 0], nice=False))
    base = alt.Chart(alt.Data(values=boxes)).encode(
        tooltip=[alt.Tooltip("label:N", title="piece"), alt.Tooltip("note:N", title="step")]
    )
    lines = alt.Chart(alt.Data(values=_links(word, rows, bottom))).mark_rule(color=GREY)
    outline = f"datum.role == 'chosen' ? '{_RING}' : '{GREY}'"
    rectangles = base.mark_rect(
        cornerRadius=5,
        xOffset=1.5,
        x2Offset=-1.5,
        stroke=alt.expr(outline),
        strokeWidth=alt.expr("datum.role == 'chosen' ? 3 : datum.role == 'token' ? 1.5 : 0"),
    ).encode(
        alt.X("left:Q", axis=None),
        alt.Y("top:Q", axis=None),
        x2="right:Q",
        y2="bottom:Q",
        fill=alt.Fill("fill:N", scale=None),
    )
    room = alt.expr(f"(datum.right - datum.left) * {unit} - 4")
    labels = base.mark_text(
        color=_INK,
        font="Source Code Pro, monospace",
        fontSize=alt.expr(
            f"datum.right - datum.left < {40 / unit} && length(datum.label) > 2 ? 10 : 13"
        ),
        fontWeight=alt.expr("datum.final ? 'bold' : 'normal'"),
        dy=alt.expr("datum.note ? -6 : 0"),
        limit=room,
    )
    notes = base.mark_text(color=_INK, opacity=0.8, fontSize=10, dy=9, limit=room)
    layers = [
        lines.encode(x, y, y2="end:Q"),
        rectangles,
        labels.encode(x, y, text="label:N"),
        notes.encode(x, y, text="note:N"),
    ]
    size = {"width": round(unit * len(word.symbols)), "height": _ROW * (bottom + 1)}
    return alt.LayerChart(layer=layers).properties(**size, view={"stroke": None})


def _box(
    left: float, right: float, row: int, text: str, note: str, role: str, final: bool = False
) -> dict[str, Any]:
    place = {"left": left, "right": right, "x": (left + right) / 2}
    place |= {"top": row + 0.11, "bottom": row + 0.89, "y": row + 0.5}
    look = {"role": role, "fill": _FILLS[role], "final": final}
    return {**place, **look, "label": visible(text), "note": note}


def _note(word: Word, step: Step, number: int, roomy: bool) -> str:
    if word.method == "merges":
        return (
            f"step {number} · rank {step.value:,.0f}" if roomy else f"{number} · {step.value:,.0f}"
        )
    return "" if step.value is None else f"{step.value:.2f}"


def _heights(merges: list[Step]) -> list[int]:
    """Each merge stands one row below the lower of its halves."""
    rows: dict[tuple[int | None, int | None], int] = {}
    for step in merges:
        halves = (step.start, step.middle), (step.middle, step.end)
        rows[step.start, step.end] = 1 + max(rows.get(half, 0) for half in halves)
    return list(rows.values())


def _packed(matches: list[Step]) -> list[int]:
    """Each match goes in the first row with room, the shortest first."""
    used: set[tuple[int, int]] = set()
    rows: dict[Step, int] = {}
    for step in sorted(matches, key=lambda step: step.end - step.start):
        row = 1
        while not used.isdisjoint(cells := {(row, i) for i in range(step.start, step.end)}):
            row += 1
        used |= cells
        rows[step] = row
    return [rows[step] for step in matches]


def _links(word: Word, rows: list[int], bottom: int) -> list[dict[str, float]]:
    """In a tree, a line from each half to its merge, and from each finished piece to its token."""
    if word.method != "merges":
        return []
    row_of = {step[:2]: row for step, row in zip(word.steps, rows, strict=True)}
    targets = [(part[:2], bottom) for part in word.parts]
    for step, row in zip(word.steps, rows, strict=True):
        middle = step.middle or 0
        targets += [((step.start, middle), row), ((middle, step.end), row)]
    return [
        {"x": sum(span) / 2, "y": row_of.get(span, 0) + 0.5, "end": row + 0.5}
        for span, row in targets
    ]
