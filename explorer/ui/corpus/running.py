"""Measuring in the background, so that the page can show progress and stop."""

from collections.abc import Sequence

import streamlit as st

from explorer.core.tokenizer import Tokenizer
from explorer.corpus import measure
from explorer.corpus.report import Report
from explorer.errors import FieldError
from explorer.ui.corpus.source import Picked
from explorer.ui.session import Job, Value, widgets

_EXACT = Value("corpus.exact", False)
_MEASURING: Job[Report] = Job("corpus.measuring", "Measuring")


def measured(picked: Picked, tokenizers: Sequence[Tokenizer]) -> Report | None:
    """The report once it is ready; until then its progress, and the settings that it depends on."""
    exact = _EXACT.get()
    _MEASURING.follow(
        (picked.identity, *tokenizers, exact),
        lambda progress: measure(picked.open(), tokenizers, exact=exact, progress=progress),
    )
    is_asking = False
    with st.container(), picked.errors_shown():
        try:
            if report := _MEASURING.result():
                return report
        except FieldError:
            is_asking = True
            raise
    if not is_asking:
        with st.container(horizontal=True, vertical_alignment="center"):
            if not _MEASURING.is_running:
                st.button("Measure again", icon=":material/refresh:", on_click=_MEASURING.forget)
            with st.popover("Settings", icon=":material/tune:", type="tertiary"):
                _exactness()
    return None


def settings() -> None:
    """Those that need the corpus to be read again."""
    _exactness()
    st.button("Read the corpus again", icon=":material/refresh:", on_click=_MEASURING.forget)


def _exactness() -> None:
    widgets.toggle(
        "Count continued words and round trips on every document",
        _EXACT,
        help="Much slower than the sample that is used otherwise.",
    )
