"""Measuring in the background, so that the page can show progress and stop."""

from collections.abc import Hashable, Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from weakref import ref

import streamlit as st

from explorer.corpus import measure
from explorer.corpus.report import Report
from explorer.errors import ExplorerError
from explorer.tokenizer import Tokenizer
from explorer.ui import selection
from explorer.ui.corpus.source import Picked
from explorer.ui.messages import errors_shown, notice
from explorer.ui.state import remembered

EXACT = "corpus.exact"
_JOB = "state.corpus_job"
_PATIENCE_SECONDS = 1.5


@dataclass
class _Job:
    """The work ends when its job is stopped, replaced, or gone with its browser tab."""

    inputs: Hashable
    result: Future[Report] = field(init=False)
    done: int = 0
    total: int | None = None
    stopped: bool = False


def measured(picked: Picked, tokenizers: Sequence[Tokenizer]) -> Report | None:
    """The report once it is ready; until then its progress."""
    exact = remembered(EXACT, False)
    inputs = (picked.identity, *tokenizers, exact)
    job = st.session_state.get(_JOB)
    if not job or job.inputs != inputs:
        if job:
            job.stopped = True
        job = st.session_state[_JOB] = _start(inputs, picked, tokenizers, exact)
        wait([job.result], _PATIENCE_SECONDS)
    if not job.stopped and not job.result.done():
        _progress()
        return None
    if job.stopped:
        notice("info", "Stopped.")
    else:
        with errors_shown():
            return job.result.result()
    st.button("Measure again", icon=":material/refresh:", on_click=forget)
    return None


def forget() -> None:
    st.session_state.pop(_JOB, None)


def _start(inputs: Hashable, picked: Picked, tokenizers: Sequence[Tokenizer], exact: bool) -> _Job:
    job = _Job(inputs)
    wanted = ref(job)

    def progress(done: int, total: int | None) -> None:
        if not (current := wanted()) or current.stopped:
            raise ExplorerError("Stopped.")
        current.done, current.total = done, total

    job.result = selection.in_background(
        lambda: measure(picked.open(), tokenizers, exact=exact, progress=progress)
    )
    return job


@st.fragment(run_every=0.5)
def _progress() -> None:
    job = st.session_state.get(_JOB)
    if not job or job.stopped or job.result.done():
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        amount = f": {job.done / 1e6:,.0f} of {job.total / 1e6:,.0f} MB" if job.total else "…"
        st.progress(min(job.done / job.total, 1.0) if job.total else 0, f"Measuring{amount}")
        st.button("Stop", icon=":material/stop:", on_click=setattr, args=(job, "stopped", True))
