"""The heading that every page has, with its Undo, Python and Share buttons."""

from collections.abc import Callable, Container
from typing import Any

import streamlit as st

from explorer.ui import share, snippets
from explorer.ui.messages import escape
from explorer.ui.session import history

_PREVIEW_CHARACTERS = 120


class Page:
    def __init__(self, name: str, title: str, lead: str) -> None:
        """`name` is the page's file name, with which the keys of its values begin."""
        snippets.forget_files()
        with st.container(horizontal=True, vertical_alignment="center", gap="small"):
            with st.container(gap=None):
                st.header(title, anchor=False)
                st.caption(lead)
            with st.container(width="content"):
                _undo()
            self._python = _popover("Python", "code", f"page.python.{name}")
            if (panel := _popover("Share", "link", f"page.share.{name}")).open:
                with panel, st.container(width=480):
                    share.draw(name)

    def python(self, lines: Callable[[], str], without: Container[str] = ()) -> None:
        """Offer the lines that reproduce the page. They can use `explorer` and `tokenizers`."""
        if self._python.open:
            with self._python, st.container(width=640):
                st.code(code := snippets.whole(lines(), without), wrap_lines=True)
                snippets.offer_files(code, "page.python")


def _popover(label: str, icon: str, key: str) -> Any:
    return st.popover(label, icon=f":material/{icon}:", type="tertiary", key=key, on_change="rerun")


def _undo() -> None:
    if not (steps := history.REPLACED.get()):
        return
    with st.popover("Undo", icon=":material/undo:", type="tertiary"), st.container(width=420):
        for step in steps:
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                preview = escape(_preview(list(step.values.values())))
                st.html(
                    f'<div class="te-line"><b>{escape(step.what)}</b><small>{preview}</small></div>'
                )
                key = f"page.undo.{id(step)}"
                st.button("Bring back", key=key, on_click=history.bring_back, args=[step])


def _preview(values: list[Any]) -> str:
    """The longest text among them, or the names of the tokenizers."""
    names = [each["name"] for value in values if isinstance(value, tuple) for each in value]
    texts = [value for value in values if isinstance(value, str)]
    return max([", ".join(names), *texts], key=len)[:_PREVIEW_CHARACTERS]
