"""The heading that every page has, with its Python and Share buttons."""

from collections.abc import Callable, Container
from typing import Any

import streamlit as st

from explorer.core.tokenizer import Tokenizer
from explorer.ui import links, selection


class Page:
    def __init__(self, name: str, title: str, lead: str) -> None:
        """`name` is the page's file name, with which its `kept` keys begin."""
        with st.container(horizontal=True, vertical_alignment="center", gap="small"):
            with st.container(gap=None):
                st.header(title, anchor=False)
                st.caption(lead)
            self._python = _popover("Python", "code", f"page.python.{name}")
            if (panel := _popover("Share", "link", f"page.share.{name}")).open:
                with panel, st.container(width=480):
                    links.share(name)

    def python(self, lines: Callable[[], str], without: Container[str] = ()) -> None:
        """Offer the lines that reproduce the page. They can use `explorer` and `tokenizers`."""
        if self._python.open:
            with self._python, st.container(width=640):
                st.code(
                    f"import explorer\n\n{_tokenizers(without)}\n{lines().strip()}", wrap_lines=True
                )


def quoted(text: str) -> str:
    """A text as Python source. A long one is read from a file instead."""
    if len(text) > 5000:
        return 'open("text.txt", encoding="utf-8", newline="").read()'
    return repr(text)


def _popover(label: str, icon: str, key: str) -> Any:
    return st.popover(label, icon=f":material/{icon}:", type="tertiary", key=key, on_change="rerun")


def _tokenizers(without: Container[str]) -> str:
    def source(choice: selection.Choice) -> str:
        files = choice.spec if isinstance(choice.spec, list) else None
        named = choice.name + ".zip" * isinstance(choice.spec, Tokenizer)  # As Train saves it.
        spec = repr([file.name for file in files] if files else named)
        options = "".join(f", {name}={value!r}" for name, value in choice.options.items())
        note = "" if choice.is_public or choice.path else "  # The path of your downloaded copy."
        return f"    explorer.load({spec}{options}),{note}\n"

    chosen = (c for c in selection.choices() if c.tokenizer and c.name not in without)
    return f"tokenizers = [\n{''.join(map(source, chosen))}]"
