"""The token view. Its edits go to `edits.py`; a pause or a click reruns what is under it."""

from typing import Any

import streamlit as st

from explorer.ui import token_view
from explorer.ui.compare import text

BELOW = "compare.below"
"""The fragment under the view."""
CHOSEN = "compare.chosen"


@st.fragment
def draw() -> None:
    token_view.mount("compare.view", text.draft().answer({}), pause=_paused, select=_selected)


def _paused(_: object) -> None:
    st.rerun(BELOW)


def _selected(chosen: dict[str, Any]) -> None:
    """Remember the tokenizer's name, the token's index, and the text that it is a token of."""
    st.session_state[CHOSEN] = (chosen["tokenizer"], chosen["token"], text.current())
    st.rerun(BELOW)
