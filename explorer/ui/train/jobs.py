"""Long work that goes on while its owner clicks elsewhere, until it ends or is stopped."""

import threading
import time
import weakref
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import streamlit as st

from explorer.errors import ExplorerError
from explorer.limits import MB
from explorer.progress import Progress
from explorer.ui.messages import errors_shown
from explorer.ui.selection import in_background


@dataclass
class _Status:
    done: int = 0
    total: int | None = None


class Job:
    def __init__(self, work: Callable[[Progress], Any]) -> None:
        status, stopped = _Status(), threading.Event()

        def progress(done: int, total: int | None) -> None:
            if stopped.is_set():
                raise ExplorerError("Training was stopped. Nothing was changed.")
            status.done, status.total = done, total

        self.status, self.stop, self.started = status, stopped.set, time.monotonic()
        self.future = in_background(lambda: work(progress))
        weakref.finalize(self, stopped.set)  # Its tab has closed.


def start(slot: str, work: Callable[[Progress], Any]) -> None:
    st.session_state[slot] = Job(work)
    st.rerun()  # Its button is drawn already, and must now be disabled.


def is_running(slot: str) -> bool:
    return slot in st.session_state and not st.session_state[slot].future.done()


def finished(slot: str) -> Any:
    """The job's result, once, when it has ended well. Otherwise draws its progress or its error."""
    if is_running(slot):
        _progress(st.session_state[slot], slot)
    elif job := st.session_state.pop(slot, None):
        with errors_shown():
            return job.future.result()
    return None


@st.fragment(run_every=0.3)
def _progress(job: Job, slot: str) -> None:
    if job.future.done():
        st.rerun()
    done, total = job.status.done, job.status.total
    seconds = time.monotonic() - job.started
    with st.container(horizontal=True, vertical_alignment="center"):
        doing = "Learning the vocabulary" if total and done >= 0.99 * total else "Reading"
        st.progress(
            min(1, done / total) if total else 0, f"{doing}: {done / MB:,.1f} MB, {seconds:.0f} s"
        )
        st.button("Stop", icon=":material/stop:", on_click=job.stop, key=f"{slot}.stop")
