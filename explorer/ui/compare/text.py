"""The text being compared, which other pages can set."""

import json

import streamlit as st

from explorer import assets
from explorer.ui.compare import edits
from explorer.ui.state import remembered
from explorer.views.tokens.draft import Draft

EXAMPLES: dict[str, str] = json.loads(assets.read("examples.json"))
_TEXT = "compare.text"
_DRAFT = "compare.draft"


def draft() -> Draft:
    if _DRAFT not in st.session_state:
        first = remembered(_TEXT, next(iter(EXAMPLES.values())))
        st.session_state[_DRAFT] = edits.listen(Draft(first, selectable=True))
    st.session_state[_TEXT] = st.session_state[_DRAFT].text  # Where a link looks for it.
    return st.session_state[_DRAFT]


def current() -> str:
    return draft().text


def replace(text: str) -> None:
    """Put a text in the box, over whatever is typed there."""
    draft().replace(text)


def compare_button(text: str, key: str | None = None) -> None:
    if st.button("Open in Compare", key=key, icon=":material/compare_arrows:", type="tertiary"):
        open_in_compare(text)


def open_in_compare(text: str) -> None:
    """Go to the Compare page with this text. Call it from a page's body, not from a callback."""
    from explorer.ui.app import PAGES_FOLDER

    replace(text)
    st.switch_page(PAGES_FOLDER / "compare.py")
