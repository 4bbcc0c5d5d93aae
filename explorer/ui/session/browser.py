"""The tab's own storage, which outlasts the server and is in no address, and its scrolling."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from explorer import assets
from explorer.ui.session.workspace import on_screen


def ask() -> dict[str, Any] | None:
    """What the tab has `stored`, and the `query` that it was opened with. None until it answers."""
    return _component()(key="browser", data={}, on_answer_change=lambda: None).get("answer")


def store(data: dict[str, Any]) -> None:
    """Also takes a link's state out of the address, so that Back and a reload do not meet it."""
    _component()(key="browser.store", data={"store": data})
    _rerun_on_reconnecting()


def scroll_to(container: str, request: str) -> None:
    """Bring the container with this key into sight, once for each `request`."""
    _component()(key=f"browser.{container}", data={"reveal": container, "request": request})


@st.fragment(run_every="1d")
def _rerun_on_reconnecting() -> None:
    """Only a page with a timer does. Any other would lose its next click to a restarted server."""


def _component() -> Callable[..., Any]:
    script = assets.read("tab.js")
    return on_screen("tab", lambda: st.components.v2.component("tab", js=script))
