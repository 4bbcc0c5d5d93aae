"""Scrolling to what a click has opened, which may lie below the fold."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from explorer.ui.session import browser
from explorer.ui.session.workspace import on_screen


def ask(name: str) -> None:
    """Call it from the click's callback."""
    _asked()[name] = secrets.token_hex(4)


@contextmanager
def container(name: str) -> Iterator[None]:
    with st.container(key=f"te-reveal-{name}"):
        yield
        if request := _asked().get(name):
            with st.container(key=f"te-unseen-{name}"):
                browser.scroll_to(f"te-reveal-{name}", request)


def _asked() -> dict[str, str]:
    return on_screen("reveal", dict)
