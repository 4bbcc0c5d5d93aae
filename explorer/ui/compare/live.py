"""The token view, which reruns alone on each keystroke."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from explorer.analysis.comparison import Comparison, check_length
from explorer.tokenizer import Tokenizer
from explorer.ui import token_view
from explorer.ui.compare import text
from explorer.ui.state import last_result
from explorer.views.token_view import panels_of, payload

BELOW = "compare.below"
"""The fragment under the view, which reruns when typing pauses or a token is chosen."""
CHOSEN = "compare.chosen"
_VIEW = "compare.live"
_SERIAL = "compare.serial"
_CARET = "compare.caret"


def comparison(tokenizers: Sequence[Tokenizer], options: dict[str, bool]) -> Comparison:
    typed = text.current()
    inputs = (typed, *tokenizers, *options.items())
    return last_result("compare", inputs, lambda: Comparison(typed, tokenizers, **options))


@st.fragment(key=_VIEW)
def draw(tokenizers: Sequence[Tokenizer], options: dict[str, bool]) -> None:
    compared = comparison(tokenizers, options)
    state = {
        "revision": st.session_state.get(text.REVISION, 0),
        "serial": st.session_state.get(_SERIAL),
        "near": st.session_state.pop(_CARET, None),  # The rest of a long text waits for a pause.
    }
    data = last_result(
        "compare.view",
        (compared, *state.values()),
        lambda: payload(
            compared.text, panels_of(compared), editable=True, selectable=True, **state
        ),
    )
    token_view.mount("compare.view", data, edit=_edited, pause=_paused, select=_selected)


def _edited(edit: dict[str, Any]) -> None:
    check_length(len(edit["text"]))
    st.session_state[text.TEXT], st.session_state[_SERIAL] = edit["text"], edit["serial"]
    st.session_state[_CARET] = edit["caret"]


def _paused(pause: dict[str, Any]) -> None:
    st.rerun([_VIEW, BELOW] if pause["partial"] else BELOW)


def _selected(chosen: dict[str, Any]) -> None:
    """Remember the tokenizer's name, the token's index, and the text that it is a token of."""
    st.session_state[CHOSEN] = (chosen["tokenizer"], chosen["token"], text.current())
    st.rerun(BELOW)
