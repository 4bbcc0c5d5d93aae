"""Measuring in the background, so that the page can show progress and stop."""

from collections.abc import Sequence
from concurrent.futures import wait

import streamlit as st

from explorer.core.tokenizer import Tokenizer
from explorer.corpus import measure
from explorer.corpus.report import Report
from explorer.errors import FieldError
from explorer.ui.corpus.source import Picked
from explorer.ui.jobs import Job, show_progress
from explorer.ui.messages import notice
from explorer.ui.state import remembered

EXACT = "corpus.exact"
_JOB = "state.corpus_job"
_PATIENCE_SECONDS = 1.5


def measured(picked: Picked, tokenizers: Sequence[Tokenizer]) -> Report | None:
    """The report once it is ready; until then its progress."""
    exact = remembered(EXACT, False)
    inputs = (picked.identity, *tokenizers, exact)
    job = st.session_state.get(_JOB)
    if not job or job.inputs != inputs:
        if job:
            job.stop()
        job = st.session_state[_JOB] = Job(
            lambda progress: measure(picked.open(), tokenizers, exact=exact, progress=progress),
            inputs,
        )
        wait([job.future], _PATIENCE_SECONDS)
    if job.is_running:
        show_progress(_JOB, "Measuring")
        return None
    if job.stopped:
        notice("info", "Stopped.")
    else:
        with picked.errors_shown():
            return job.future.result()
    if job.stopped or not isinstance(job.future.exception(), FieldError):
        st.button("Measure again", icon=":material/refresh:", on_click=forget)
    return None


def forget() -> None:
    st.session_state.pop(_JOB, None)
