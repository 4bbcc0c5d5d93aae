"""Frames on standard output, and remarks on standard error."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any

import click
import regex

from explorer.views import tables

if TYPE_CHECKING:
    import pandas as pd

# A terminal would act on these instead of showing them.
_CONTROLS = regex.compile(r"[\p{Cc}\p{Cs}\p{Bidi_Control}\u2028\u2029]")
_FIGURE = regex.compile(r"[-+\d.,%×–*†\[\] ]*")


def write(frame: pd.DataFrame, style: str, *, exact: tuple[str, ...] = ()) -> None:
    """`exact` names the columns in which a table makes every character visible."""
    if style == "table":
        lines = _aligned(tables.for_display(frame, exact=exact))
        while some := "".join(islice(lines, 10_000)):
            click.echo(some.encode(), nl=False)
    else:
        click.echo(tables.FORMATS[style](frame), nl=style == "json")


def stacked(frames: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """Frames by tokenizer as one, with the tokenizer in its first column."""
    import pandas as pd

    return pd.concat(frames, names=["tokenizer"]).reset_index(level=0)


def say(text: str) -> None:
    """In UTF-8 whatever the locale, since tokens come in every script."""
    click.echo("\n".join(map(_printable, text.split("\n"))).encode())


def remark(text: str) -> None:
    click.echo(_printable(text), err=True)


def _aligned(frame: pd.DataFrame) -> Iterator[str]:
    """Columns of text to the left and of numbers to the right, wide characters allowed for."""
    columns = [_padded(str(name), column) for name, column in frame.items()]
    return ("  ".join(row).rstrip() + "\n" for row in zip(*columns, strict=True))


def _padded(name: str, column: pd.Series) -> list[str]:
    values = tables.values(column)
    if column.dtype == int:
        width = max(len(name), len(str(column.min())), len(str(column.max())))
        return [str(value).rjust(width) for value in (name, *values)]
    cells = {value: _printable(_cell(value)) for value in set(values)}  # Tokens repeat themselves.
    numeric = all(map(_FIGURE.fullmatch, cells.values()))
    cells[name] = _printable(name)
    widths = {value: _width(cell) for value, cell in cells.items()}
    # In a long table, one rare wide cell runs over instead of widening every row.
    usual = sorted(map(widths.__getitem__, values))[: len(values) - len(values) // 200]
    widest = max(widths[name], *usual[-1:], 0)
    for value, cell in cells.items():
        gap = " " * (widest - widths[value])
        cells[value] = gap + cell if numeric else cell + gap
    return [cells[value] for value in (name, *values)]


def _cell(value: Any) -> str:
    if value is None:
        return "–"
    return f"{value:.3f}" if isinstance(value, float) else str(value)


def _printable(text: str) -> str:
    if text.isprintable():
        return text
    return _CONTROLS.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    spacing = [c for c in text if unicodedata.category(c) not in ("Mn", "Me", "Cf")]
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in spacing)
