"""What the page's lists of tokens have in common."""

from typing import Any

import pandas as pd
import streamlit as st

from explorer.support.wording import counted
from explorer.ui.messages import plain
from explorer.ui.state import kept
from explorer.ui.tables import downloads, show_table

_COLUMNS = {
    "text": st.column_config.Column(help="What the token stands for. ␣ is a space."),
    "piece": st.column_config.Column(help="How its tokenizer writes it."),
    "length": st.column_config.Column(help="In characters, without one leading space."),
    "size": st.column_config.Column(help="In bytes."),
    "kind": None,
    "added": None,
}


def show_list(frame: pd.DataFrame, name: str, about: str = "", **columns: Any) -> None:
    """A count, downloads of every row, and the rows."""
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        plain(counted(len(frame), "token") + about)
        downloads(lambda: frame, name, f"vocabulary.{name}_file")
    if len(frame):
        config = _COLUMNS | columns
        show_table(frame, f"vocabulary.{name}_list", exact=("piece", "text"), column_config=config)


def choose_groups(label: str, column: pd.Series, key: str) -> list[str]:
    """Some of the values of a column, offered with the commonest first. None means all."""
    counts = column.value_counts()
    options = counts.index[counts > 0].tolist()
    return st.multiselect(label, options, placeholder="All", **kept(key, []))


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
