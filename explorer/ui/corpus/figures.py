"""Choosing a measure, and tables whose columns sort as numbers."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
import streamlit as st

from explorer.corpus.measures import MEASURES, Measure
from explorer.corpus.ranking import OVERALL
from explorer.corpus.results import Results
from explorer.ui.session import Value, widgets
from explorer.ui.tables import show_table
from explorer.views.corpus import default_measure
from explorer.views.numbers import INTERVAL
from explorer.views.report import RANKING_NOTES


def pick_measure(results: Results, key: str, offered: Sequence[str]) -> str:
    """Among those that have data, with the most telling first."""
    frame = results.to_frame()
    known = [name for name in offered if frame[name].notna().any()] or list(offered)
    default = default_measure(results) if default_measure(results) in known else known[0]
    return widgets.selectbox(
        "Measure",
        Value(key, default),
        sorted(known, key=lambda name: name != default),
        format_func=lambda name: results.measures[name].heading,
        label_visibility="collapsed",
        width=220,
    )


def show_figures(
    frame: pd.DataFrame,
    key: str,
    measures: Mapping[str, Measure] = MEASURES | OVERALL,
    **options: Any,
) -> None:
    """Show a `numeric` table of `views`."""
    styles = {measure.heading: measure.style for measure in measures.values()}
    columns = {name: _column(name, styles.get(name), frame[name]) for name in frame.columns}
    show_table(frame, key, column_config=columns, **options)


def _column(name: str, style: str | None, values: pd.Series) -> Any:
    if name.endswith(INTERVAL):
        return st.column_config.Column("95%", help="The 95% interval of the figure to the left.")
    if style is None:
        return st.column_config.Column(pinned=True)
    if style.endswith("%"):
        return st.column_config.NumberColumn(format="%.3g%%")
    tiny = values.between(0, 0.01, "neither").any()  # These must not read as zero.
    return st.column_config.NumberColumn(
        format="%.3g" if tiny else f"%{style}", help=RANKING_NOTES.get(name)
    )
