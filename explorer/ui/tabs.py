"""Tabs of which only the open one needs to run."""

from collections.abc import Iterable, Sequence
from typing import Any

import streamlit as st

from explorer.ui.state import remembered


def kept_tabs(labels: Iterable[str], key: str) -> Sequence[Any]:
    """The open tab lasts across pages and travels in links. Set `key` in the state to open one."""
    names, widget = list(labels), f"{key}.widget"
    wanted = remembered(key, names[0])
    shown = wanted if wanted in names else names[0]
    if st.session_state.get(widget) != shown:
        st.session_state[widget] = shown

    def remember() -> None:
        st.session_state[key] = st.session_state[widget]

    return st.tabs(names, key=widget, on_change=remember)
