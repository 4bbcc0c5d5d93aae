"""Long work that goes on while its owner clicks elsewhere, until it ends or is stopped."""

import threading
import time
import weakref
from collections.abc import Callable, Hashable
from concurrent.futures import Future, wait
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import streamlit as st

from explorer.errors import ExplorerError
from explorer.limits import MB
from explorer.support.progress import Progress
from explorer.ui.messages import notice, toast
from explorer.ui.session.workspace import Workspace, current

T = TypeVar("T")

_PATIENCE_SECONDS = 1.5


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


class Run:
    """One start of a job. It also stops once no workspace holds it."""

    def __init__(self, job: "Job[Any]", work: Callable[[Progress], Any], inputs: Hashable) -> None:
        self.job, self.inputs, self.started = job, inputs, time.monotonic()
        self.stopped = self.reported = False
        self.done = self.total = 0
        wanted = weakref.ref(self)

        def progress(done: int, total: int | None) -> None:
            if not (run := wanted()) or run.stopped:
                raise ExplorerError("Stopped. Nothing was changed.")
            run.done, run.total = done, total or 0

        self.future = in_background(lambda: work(progress))

    @property
    def is_running(self) -> bool:
        return not self.stopped and not self.future.done()


@dataclass(frozen=True)
class Job(Generic[T]):
    """A place for one piece of long work at a time, and for its outcome."""

    key: str
    doing: str
    """As in "Measuring"."""
    deliver: Callable[[T], None] | None = None
    """Takes the result, whichever page is open. Such a job outlives its tab on one's own machine."""

    @property
    def run(self) -> Run | None:
        return current().held.get(self.key)

    @property
    def is_running(self) -> bool:
        return self.run is not None and self.run.is_running

    @property
    def has_failed(self) -> bool:
        """Or was stopped."""
        run = self.run
        return (
            run is not None and not run.is_running and (run.stopped or bool(run.future.exception()))
        )

    def start(self, work: Callable[[Progress], T], inputs: Hashable = None) -> None:
        """In place of any earlier run. `work` has a thread of its own, and cannot read values."""
        current().held[self.key] = Run(self, work, inputs)

    def follow(self, inputs: Hashable, work: Callable[[Progress], T]) -> None:
        """Start, unless the last run had these inputs. Quick work never shows a bar."""
        if not self.run or self.run.inputs != inputs:
            self.start(work, inputs)
            wait([current().held[self.key].future], _PATIENCE_SECONDS)

    def result(self) -> T | None:
        """None after drawing the progress, or that it was stopped. Raises what the work raised."""
        if not (run := self.run):
            return None
        if run.is_running:
            self.show_progress()
        elif run.stopped:
            notice("info", f"{self.doing} was stopped. Nothing was changed.")
        else:
            result = run.future.result()
            if self.deliver:  # It has ended since this run of the page began.
                st.rerun()
            return result
        return None

    def result_for(self, inputs: Hashable) -> T | None:
        """`result`, but a failure is forgotten once the form has other inputs."""
        if self.has_failed and self.run and self.run.inputs != inputs:
            self.forget()
        return self.result()

    def show_progress(self, place: str = "page") -> None:
        _progress(self, place)

    def stop(self) -> None:
        if run := self.run:
            run.stopped = run.stopped or not run.future.done()

    def forget(self) -> None:
        current().held.pop(self.key, None)


def runs(workspace: Workspace) -> list[Run]:
    return [each for each in list(workspace.held.values()) if isinstance(each, Run)]


def deliver_finished() -> None:
    for run in runs(current()):
        if not run.job.deliver or not run.future.done() or run.stopped or run.reported:
            continue
        if run.future.exception():
            run.reported = True
            toast(f"{run.job.doing} has failed. Its page says why.")
        else:
            run.job.forget()
            run.job.deliver(run.future.result())


@st.fragment(run_every=0.4)
def _progress(job: Job[Any], place: str) -> None:
    """A bar and a Stop button. The whole page reruns when the job ends."""
    run = job.run
    if not run or not run.is_running:
        st.rerun()
    amount = f"{run.done / MB:,.0f} of {run.total / MB:,.0f} MB read, " if run.total > MB else ""
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        share = min(1.0, run.done / run.total) if run.total else 0
        st.progress(share, f"{job.doing}: {amount}{time.monotonic() - run.started:.0f} s")
        st.button("Stop", icon=":material/stop:", on_click=job.stop, key=f"{job.key}.stop.{place}")
