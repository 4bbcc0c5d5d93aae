"""What the page's lists of tokens have in common."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
import streamlit as st

from explorer.support.wording import counted
from explorer.ui.messages import plain
from explorer.ui.session import (
    Value,
    widgets,
)
from explorer.ui.tables import downloads, file_name, show_table

_COLUMNS = {
    "text": st.column_config.Column(help="What the token stands for. ␣ is a space."),
    "piece": st.column_config.Column(help="How its tokenizer writes it."),
    "length": st.column_config.Column(help="In characters, without one leading space."),
    "size": st.column_config.Column(help="In bytes."),
    "kind": None,
    "added": None,
}


def show_list(
    frame: pd.DataFrame, name: str, about: str = "", of: Sequence[str] = (), **columns: Any
) -> None:
    """A count, downloads of every row, and the rows. `of` is for the downloads' name."""
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        plain(counted(len(frame), "token") + about)
        downloads(lambda: frame, file_name(name, *of), f"vocabulary.{name}_file")
    if len(frame):
        config = _COLUMNS | columns
        show_table(frame, f"vocabulary.{name}_list", exact=("piece", "text"), column_config=config)


def choose_groups(label: str, column: pd.Series, chosen: Value[list[str]]) -> list[str]:
    """Some of the values of a column, offered with the commonest first. None means all."""
    counts = column.value_counts()
    options = counts.index[counts > 0].tolist()
    return widgets.multiselect(label, chosen, options, placeholder="All")


def among(frame: pd.DataFrame, **wanted: list[str]) -> pd.DataFrame:
    for column, values in wanted.items():
        frame = frame[frame[column].isin(values)] if values else frame
    return frame


def among_lines(**wanted: list[str]) -> str:
    """`among`, as Python for a frame called `found`."""
    return "".join(
        f"\nfound = found[found[{column!r}].isin({values!r})]"
        for column, values in wanted.items()
        if values
    )
