"""The text being compared, which other pages can set."""

import json

import streamlit as st

from explorer import assets
from explorer.analysis.comparison import check_length
from explorer.ui.state import remembered

EXAMPLES: dict[str, str] = json.loads(assets.read("examples.json"))
TEXT = "compare.text"
REVISION = "compare.revision"


def current() -> str:
    return remembered(TEXT, next(iter(EXAMPLES.values())))


def replace(text: str) -> None:
    """Put a text in the box, over whatever is typed there."""
    check_length(len(text))
    st.session_state[TEXT] = text
    st.session_state[REVISION] = st.session_state.get(REVISION, 0) + 1


def open_in_compare(text: str) -> None:
    """Go to the Compare page with this text. Call it from a page's body, not from a callback."""
    from explorer.ui.app import PAGES_FOLDER

    replace(text)
    st.switch_page(PAGES_FOLDER / "compare.py")
