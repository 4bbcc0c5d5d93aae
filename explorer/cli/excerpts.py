"""The head of a long table, for a command that has another way to write all of it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from explorer.cli import output

if TYPE_CHECKING:
    import pandas as pd

_ROWS = 20


def write_first_rows(frame: pd.DataFrame, where_all_are: str) -> None:
    if len(frame):
        output.say("")
        output.write(frame.head(_ROWS), "table", exact=("text",))
    if len(frame) > _ROWS:
        output.say(f"The first {_ROWS} of {len(frame):,}; {where_all_are}.")
