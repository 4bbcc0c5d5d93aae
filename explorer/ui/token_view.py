"""The token view as a Streamlit component."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from explorer.ui.session import selection, widgets
from explorer.ui.session.workspace import on_screen
from explorer.views.tokens import view
from explorer.views.tokens.view import Panels


def mount(key: str, data: bytes, **handlers: Callable[[Any], None]) -> None:
    """Draw a payload. Each handler (`pause`, `select`, `settings`) is called with its event's value."""

    def listener(event: str) -> Callable[[], None]:
        return widgets.listener(key, lambda state: handlers[event](state[event]))

    callbacks = {f"on_{event}_change": listener(event) for event in handlers}
    on_screen("token_view", _component)(key=key, data=data, **callbacks)


def show_tokens(
    key: str, text: str, panels: Panels, among: Sequence[str] | None = None, **options: Any
) -> None:
    """Tokenizations of one text, by title, with linked hover and no text box."""
    names = [tokenizer.name for tokenizer in selection.tokenizers()] if among is None else among
    mount(key, view.payload(text, panels, among=names, compact=True, **options))


def _component() -> Callable[..., Any]:
    return st.components.v2.component("token_view", js=view.module("streamlit"), css=view.style())
