"""Trainings as jobs, which a button starts."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from explorer.support.progress import Progress
from explorer.ui.jobs import Job, show_progress
from explorer.ui.messages import errors_shown, notice
from explorer.ui.train.request import Request


def start(slot: str, work: Callable[[Progress], Any]) -> None:
    st.session_state[slot] = Job(work)
    st.rerun()  # Its button is drawn already, and must now be disabled.


def is_running(slot: str) -> bool:
    return slot in st.session_state and st.session_state[slot].is_running


def finished(slot: str, request: Request | None) -> Any:
    """The job's result, once, when it has ended well. Otherwise draws its progress or its error."""
    if is_running(slot):
        show_progress(slot, "Training")
    elif (job := st.session_state.pop(slot, None)) and job.stopped:
        notice("error", "Training was stopped. Nothing was changed.")
    elif job:
        with request.picked.errors_shown() if request else errors_shown():
            return job.future.result()
    return None
