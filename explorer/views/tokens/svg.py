"""Tokens as a still SVG. No font is measured, so each label is centred in a box that is wide enough."""

import unicodedata
from collections.abc import Iterator
from html import escape
from itertools import groupby
from typing import Any

import regex

from explorer import limits
from explorer.core.tokenization import Tokenization
from explorer.views.palette import colors, short_labels
from explorer.views.tables import visible
from explorer.views.tokens.chips import Chip, chips, figures_line
from explorer.views.tokens.view import panels_of

_CELL, _ROW, _GAP, _MARGIN = 8.5, 26, 2, 12
_ALARM = "#c5282b"
_OUTLINES = {
    "inserted": 'stroke="#666" stroke-dasharray="3 2"',
    "special": 'stroke="#666"',
    "unknown": f'stroke="{_ALARM}" stroke-width="1.5"',
    "damaged": f'stroke="{_ALARM}" stroke-dasharray="1 2"',
    "dropped": f'stroke="{_ALARM}" stroke-dasharray="1 2"',
}
_INKS = {"dropped": _ALARM, "folded": "#888", "truncated": "#999"}


def to_svg(value: Any, width: int) -> str:
    remedy = "Shorten the text, or export HTML."
    limits.check(
        len(value.text), limits.PICTURE_CHARACTERS, "For a picture, the text", "characters", remedy
    )
    panels = panels_of(value)
    labels, shades = short_labels(list(panels)), colors(list(panels))
    drawn, y = [], _MARGIN
    for name, cut in panels.items():
        if not isinstance(cut, Tokenization):
            continue
        title = escape(visible(labels[name]).replace("␣", " "))
        drawn.append(
            f'<circle cx="{_MARGIN + 5}" cy="{y + 10}" r="5" fill="{shades[name]}"/>'
            f'<g font-family="Helvetica, Arial, sans-serif">'
            f'<text x="{_MARGIN + 16}" y="{y + 15}" font-weight="bold">{title}</text>'
            f'<text x="{width - _MARGIN}" y="{y + 15}" text-anchor="end" font-size="12" fill="#555">'
            f"{figures_line(cut)}</text></g>"
        )
        for row, right_to_left in _rows(list(chips(cut)), width - 2 * _MARGIN):
            y += _ROW
            x = width - _MARGIN - sum(map(_width, row)) if right_to_left else _MARGIN
            for chip in _as_read(row, right_to_left):
                drawn.append(_draw(chip, x, y))
                x += _width(chip)
        y += _ROW + _MARGIN
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{y}" viewBox="0 0 {width} {y}" '
        'font-family="Menlo, Consolas, DejaVu Sans Mono, monospace" font-size="14">'
        f'<rect width="100%" height="100%" fill="#fff"/>\n' + "\n".join(drawn) + "\n</svg>\n"
    )


def _draw(chip: Chip, x: float, y: int) -> str:
    box, inner = _width(chip) - _GAP, _label_width(chip.label)
    struck = ' text-decoration="line-through"' if chip.role in ("dropped", "truncated") else ""
    label = f"◌{chip.label}" if unicodedata.category(chip.label[0]) == "Mn" else chip.label
    direction = ' direction="rtl"' if _is_right_to_left(chip) else ""
    count = ""
    if chip.tokens > 1:
        place = f'x="{x + inner + 2:.1f}" y="{y + 9}"'
        count = f'<text {place} font-size="9" fill="#555">{chip.tokens}</text>'
    return (
        f'<rect x="{x:.1f}" y="{y}" width="{box:.1f}" height="22" rx="3" fill="{chip.fill}" '
        f"{_OUTLINES.get(chip.role, '')}/>"
        f'<text x="{x + 2 + inner / 2:.1f}" y="{y + 16}" text-anchor="middle" '
        f'fill="{_INKS.get(chip.role, "#111")}"{struck}{direction}>{escape(label)}</text>{count}'
    )


def _label_width(label: str) -> float:
    def cells(character: str) -> float:
        if unicodedata.category(character) in ("Mn", "Me"):
            return 0
        if unicodedata.east_asian_width(character) in "WF" or character >= "\U0001f000":
            return 2.1 if character >= "\U0001f000" else 1.7
        return 1.25 if "\u0900" <= character < "\u1e00" else 1

    return _CELL * max(1, sum(map(cells, label)))


def _width(chip: Chip) -> float:
    count = 6 * len(str(chip.tokens)) if chip.tokens > 1 else 0
    return _label_width(chip.label) + 4 + _GAP + count


def _rows(pieces: list[Chip], room: float) -> Iterator[tuple[list[Chip], bool]]:
    """Each row, and whether the line that it belongs to reads from the right."""
    lines: list[list[Chip]] = [[]]
    for chip in pieces:
        lines[-1].extend(_fitted(chip, room))
        if chip.ends_line:
            lines.append([])
    for line in filter(None, lines):
        directions = (d for d in map(_is_right_to_left, line) if d is not None)
        right_to_left, row, used = next(directions, False), [], 0.0  # type: ignore[var-annotated]
        for chip in line:
            if row and used + _width(chip) > room:
                yield row, right_to_left
                row, used = [], 0.0
            row.append(chip)
            used += _width(chip)
        yield row, right_to_left


def _fitted(chip: Chip, room: float) -> list[Chip]:
    """A chip wider than the picture goes on over several rows."""
    if _width(chip) <= room:
        return [chip]
    size = max(1, int(len(chip.label) * room / _width(chip)) - 2)
    return [chip._replace(label=chip.label[i : i + size]) for i in range(0, len(chip.label), size)]


def _is_right_to_left(chip: Chip) -> bool | None:
    letters = regex.sub(r"\\\w+", "", chip.label) if chip.role != "inserted" else ""
    strong = (kind for kind in map(unicodedata.bidirectional, letters) if kind in ("L", "R", "AL"))
    return next((kind != "L" for kind in strong), None)


def _as_read(row: list[Chip], right_to_left: bool) -> list[Chip]:
    """Left to right on the page. Runs in the other direction, and numbers, keep their own order."""
    own = [False if chip.label.strip("␣").isdigit() else _is_right_to_left(chip) for chip in row]

    def direction(index: int) -> bool:
        before = next((d for d in reversed(own[: index + 1]) if d is not None), right_to_left)
        after = next((d for d in own[index:] if d is not None), right_to_left)
        return before if before == after else right_to_left

    runs = [
        [row[i] for i in run][:: -1 if backwards else 1]
        for backwards, run in groupby(range(len(row)), direction)
    ]
    return [chip for run in (reversed(runs) if right_to_left else runs) for chip in run]
