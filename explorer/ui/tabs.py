"""Tabs of which only the open one runs."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from explorer.ui.messages import errors_shown
from explorer.ui.state import remembered


def draw_tabs(panels: Mapping[str, Callable[..., str | None]], key: str, *arguments: Any) -> str:
    """Call the open tab's panel with the arguments, and give the Python that it offers.

    The open tab lasts across pages and travels in links. Set `key` in the state to open one.
    """
    names, widget = list(panels), f"{key}.widget"
    wanted = remembered(key, names[0])
    shown = wanted if wanted in names else names[0]
    if st.session_state.get(widget) != shown:
        st.session_state[widget] = shown

    def remember() -> None:
        st.session_state[key] = st.session_state[widget]

    with st.tabs(names, key=widget, on_change=remember)[names.index(shown)], errors_shown():
        return panels[shown](*arguments) or ""
    return ""
