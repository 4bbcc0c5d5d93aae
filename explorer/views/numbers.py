"""Measures as people read them."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from explorer.corpus.measures import LOSSY_ABOVE, Measure

LOSSY_MARK = "†"
LOSSY_NOTE = (
    f"{LOSSY_MARK} Over {LOSSY_ABOVE:.0%} of a group's text is lost, so few tokens are no sign of "
    "efficiency."
)
INTERVAL = ", 95%"
"""Ends the heading of a column of intervals."""


def number(style: str, value: float) -> str:
    """A small value that is not zero never reads as zero."""
    if math.isnan(value):
        return "–"
    if value and format(value, style) == format(0, style):
        return f"{value * 100:.1g}%" if style.endswith("%") else f"{value:.2g}"
    return format(value, style)


def with_interval(name: str, style: str, row: Mapping[Any, Any]) -> str:
    return number(style, row[name]) + _interval(name, style, row)


def _interval(name: str, style: str, row: Mapping[Any, Any]) -> str:
    low, high = (row.get(f"{name}_{end}", math.nan) for end in ("low", "high"))
    return f" [{number(style, low)}, {number(style, high)}]" if low < high else ""


def columns(
    frame: pd.DataFrame, names: Sequence[str], known: Mapping[str, Measure], *, numeric: bool
) -> dict[str, Any]:
    """The measures that have data, by heading.

    They are text, or if `numeric` numbers that sort, with each interval in a column of its own.
    """
    rows, found = frame.to_dict("records"), {}
    for name in (name for name in names if frame[name].notna().any()):
        heading, style = known[name].heading, known[name].style
        ends = ["" if name == "lost" else _interval(name, style, row) for row in rows]
        if numeric:
            found[heading] = frame[name] * (100 if style.endswith("%") else 1)
            found |= {heading + INTERVAL: pd.Series(ends)} if any(ends) else {}
        else:
            values = (number(style, value) for value in frame[name])
            found[heading] = pd.Series(list(map(str.__add__, values, ends)))
    return found
