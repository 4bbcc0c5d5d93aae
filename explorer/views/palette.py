"""A tokenizer's colour and short label, the same in every view."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from pathlib import PureWindowsPath
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import altair as alt

# Mid tones, which show on both white and near-black.
COLORS = (
    *("#4c78d9", "#e8863a", "#2fa58a", "#c45cb5", "#d9b426", "#8a6fdb"),
    *("#e0595b", "#43b4d9", "#7fae3e", "#a9795a", "#ee92b0", "#8591a3"),
)
ACCENT = COLORS[0]
GREY = "#7d8799"
"""For rules."""
INK = "#3d4450"
"""For text. On a page, `app.css` turns it into the colour of the theme."""
PICK = "pick"
"""The name of the selection that a click on a chart sets."""


def colors(names: Sequence[str]) -> dict[str, str]:
    """By position in the selection."""
    return {name: COLORS[i % len(COLORS)] for i, name in enumerate(names)}


def short_labels(names: Sequence[str]) -> dict[str, str]:
    """`openai-community/gpt2` becomes `gpt2`, unless two names would then be alike."""

    def shorten(name: str) -> str:
        engine, colon, _ = name.partition(":")
        last = PureWindowsPath(name).name or name  # It knows both kinds of slash.
        keeps_engine = colon and len(engine) > 1 and not last.startswith(engine + colon)
        return f"{engine}:{last}" if keeps_engine else last

    short = {name: shorten(name) for name in names}
    uses = Counter(short.values())
    return {name: label if uses[label] == 1 else name for name, label in short.items()}


def tokenizer_color(names: Sequence[str], field: str = "tokenizer") -> alt.Color:
    """The colour channel for a field that holds `short_labels(names)`."""
    import altair as alt

    scale = alt.Scale(domain=list(short_labels(names).values()), range=list(colors(names).values()))
    legend = alt.Legend(orient="top", title=None, labelLimit=220, columns=4)
    return alt.Color(f"{field}:N", scale=scale, legend=legend)
