"""The text being compared and its switches, which other pages can set."""

import json
from typing import Any

import streamlit as st

from explorer import assets, limits
from explorer.analysis.comparison import check_length
from explorer.ui import reveal
from explorer.ui.session import Value, overwrite

EXAMPLES: dict[str, str] = json.loads(assets.read("examples.json"))
TEXT = Value(
    "compare.text", next(iter(EXAMPLES.values())), lambda text: len(text) <= limits.VIEW_CHARACTERS
)
BOS = Value("compare.bos", False)
EOS = Value("compare.eos", False)
FRAME = Value("compare.frame", False)
AS_TEXT = Value("compare.as_text", False)
TAB = Value("compare.tab", "")
DECODED_TAB = "Decoded"


def replace(text: str, switches: dict[Any, Any] | None = None) -> None:
    """Put a text in the box. Undo offers what was typed there."""
    check_length(len(text))
    overwrite("Your text in Compare", {TEXT: text, **(switches or {})})


def compare_button(text: str, key: str | None = None, **how: bool) -> None:
    if st.button("Open in Compare", key=key, icon=":material/compare_arrows:", type="tertiary"):
        open_in_compare(text, **how)


def open_in_compare(text: str, *, as_text: bool = False, decoded: bool = False) -> None:
    """Show just this text, with nothing put around it. Call it from a page, not from a callback.

    With `as_text`, names of special tokens are read as text. `decoded` opens the round trip.
    """
    replace(text, {BOS: False, EOS: False, FRAME: False, AS_TEXT: as_text})
    if decoded:
        TAB.set(DECODED_TAB)
        reveal.ask(DECODED_TAB)
    st.switch_page(assets.APP_FOLDER / "pages" / "compare.py")
