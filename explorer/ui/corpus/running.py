"""Measuring in the background, so that the page can show progress and stop."""

from collections.abc import Hashable, Sequence
from typing import TypeVar

import streamlit as st

from explorer.core.tokenizer import Tokenizer
from explorer.corpus import measure
from explorer.corpus.report import Report
from explorer.errors import FieldError
from explorer.ui.corpus.source import Picked
from explorer.ui.session import Job, Value, widgets

T = TypeVar("T")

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


def this_run() -> Hashable:
    """Changes whenever the corpus is read again: an input for work that builds on the report."""
    return _MEASURING.run and _MEASURING.run.started


def is_exact() -> bool:
    return _EXACT.get()


def outcome(job: Job[T]) -> T | None:
    """Of a tab's own work, with a way to start it again once it was stopped."""
    result = job.result()
    if result is None and not job.is_running:
        st.button("Start again", icon=":material/refresh:", on_click=job.forget)
    return result


def settings() -> None:
    """Those that need the corpus to be read again."""
    _exactness()
    st.button("Read the corpus again", icon=":material/refresh:", on_click=_MEASURING.forget)


def _exactness() -> None:
    widgets.toggle(
        "Count continued words and round trips on every document",
        _EXACT,
        help="Also for code's boundaries and for robustness. Much slower than a sample.",
    )
