"""A report's tables, whose columns sort as numbers."""

from typing import Any

import pandas as pd
import streamlit as st

from explorer.ui.tables import show_table
from explorer.views.report import INTERVAL, STYLES


def show_figures(frame: pd.DataFrame, key: str, **options: Any) -> None:
    """Show a `numeric` table of `views.report`."""
    columns = {name: _column(name, frame[name]) for name in frame.columns}
    show_table(frame, key, column_config=columns, **options)


def _column(name: str, values: pd.Series) -> Any:
    if name.endswith(INTERVAL):
        return st.column_config.Column("95%", help="The 95% interval of the figure to the left.")
    if name not in STYLES:
        return st.column_config.Column(pinned=True)
    style = STYLES[name]
    if style.endswith("%"):
        return st.column_config.NumberColumn(format="%.3g%%")
    tiny = values.between(0, 0.01, "neither").any()  # These must not read as zero.
    return st.column_config.NumberColumn(format="%.3g" if tiny else f"%{style}")
