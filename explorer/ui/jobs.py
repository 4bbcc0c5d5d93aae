"""Long work that goes on while its owner clicks elsewhere, until it ends or is stopped."""

import threading
import time
import weakref
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import Any, TypeVar

import streamlit as st

from explorer.errors import ExplorerError
from explorer.limits import MB
from explorer.support.progress import Progress

T = TypeVar("T")


def in_background(work: Callable[[], T]) -> Future[T]:
    """Unlike a pool's thread, this one does not keep the server alive while a download hangs."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


class Job:
    """It also stops once nothing refers to it, as when it is replaced or its tab has closed."""

    def __init__(self, work: Callable[[Progress], Any], inputs: Hashable = None) -> None:
        self.inputs, self.started = inputs, time.monotonic()
        self.stopped, self.done, self.total = False, 0, 0
        wanted = weakref.ref(self)

        def progress(done: int, total: int | None) -> None:
            if not (job := wanted()) or job.stopped:
                raise ExplorerError("Stopped. Nothing was changed.")
            job.done, job.total = done, total or 0

        self.future = in_background(lambda: work(progress))

    @property
    def is_running(self) -> bool:
        return not self.stopped and not self.future.done()

    def stop(self) -> None:
        self.stopped = True


@st.fragment(run_every=0.4)
def show_progress(slot: str, doing: str) -> None:
    """A bar and a Stop button for the job in this slot. The page reruns when the job ends."""
    job = st.session_state.get(slot)
    if not job or not job.is_running:
        st.rerun()
    amount = f"{job.done / MB:,.0f} of {job.total / MB:,.0f} MB read, " * (job.total > MB)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        share = min(1.0, job.done / job.total) if job.total else 0
        st.progress(share, f"{doing}: {amount}{time.monotonic() - job.started:.0f} s")
        st.button("Stop", icon=":material/stop:", on_click=job.stop, key=f"{slot}.stop")
