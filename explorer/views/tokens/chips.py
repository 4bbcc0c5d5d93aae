"""A tokenization as labelled, coloured pieces, for the pictures that have no script to draw them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from explorer.analysis.comparison import summarize
from explorer.core.segments import Role
from explorer.core.tokenization import Tokenization
from explorer.views.tables import visible

_FILLS = ("#c5e2fb", "#fbe5c5", "#c5eedc", "#e7d8fb", "#fbd6e2", "#c2edf3")
_FILLS_BY_ROLE = {
    **dict.fromkeys(("inserted", "folded", "truncated", "dropped"), "#ffffff"),
    **dict.fromkeys(("unknown", "damaged"), "#f7c3c4"),
    "special": "#dadee3",
}


class Chip(NamedTuple):
    label: str
    role: str
    tokens: int
    fill: str
    ends_line: bool


def chips(cut: Tokenization) -> Iterator[Chip]:
    """A segment that runs over a line end gives one chip a line."""
    bounds, firsts, roles = cut.partition
    for index, role in enumerate(map(Role, roles)):
        text, first = cut.text[bounds[index] : bounds[index + 1]], int(firsts[index])
        name = role.name.lower()
        fill = _FILLS_BY_ROLE.get(name, _FILLS[first % len(_FILLS)])
        lines = re.findall(r"[^\n]*\n|[^\n]+", text) or [cut.pieces[first]]
        for number, line in enumerate(lines, 1):
            tokens = int(firsts[index + 1]) - first if number == len(lines) else 0
            yield Chip(visible(line), name, tokens, fill, bool(text) and line.endswith("\n"))


def figures_line(cut: Tokenization) -> str:
    summary = summarize(cut)
    parts = {
        "{:,} tokens": summary["tokens"],
        "{:.2f} bytes each": summary["bytes_per_token"],
        "{:,} unknown": summary["unknown_tokens"],
        "{:,} characters dropped": summary["dropped_characters"],
    }
    return " · ".join(form.format(value) for form, value in parts.items() if value) or "no tokens"
