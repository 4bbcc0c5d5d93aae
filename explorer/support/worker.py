"""A second process for work that may loop, flood or abort, and that must be stoppable.

Only our own values cross the pipe: nothing that a user supplies is ever unpickled.
"""

import gc
import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import IO, Any, Self, TypeVar

from explorer.errors import ExplorerError, explained

T = TypeVar("T")

_TICK_SECONDS = 0.1
_START = "import sys; sys.path.insert(0, sys.argv[1]); from explorer.support.worker import _serve; _serve()"


class StoppedError(ExplorerError):
    """The work ran out of time, or took its process down."""


class Worker:
    """Runs module-level functions one at a time. After a stop or a crash it starts afresh."""

    def __init__(
        self, what: str, remedy: str, memory_bytes: int, preload: str | None = None
    ) -> None:
        """Failures read "`what` was stopped after 2 s. `remedy`".

        A new process imports the module `preload` before the clock of its first call starts.
        """
        self._what, self._remedy, self._memory_bytes = what, remedy, memory_bytes
        self._preload = preload
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def call(
        self,
        function: Callable[..., T],
        *arguments: Any,
        seconds: float | None = None,
        feed: Iterable[Any] = (),
        tick: Callable[[Any], None] | None = None,
    ) -> T:
        """The function's result. It can read `feed` through `fed()`, and call `report`.

        `tick` gets the latest report several times a second. To stop the work, raise from it.
        """
        request = _framed((function, arguments))  # While another thread's call may be running.
        with self._lock:
            try:
                if self._preload and not self._process:
                    self._send(_framed((_import, (self._preload,))))
                    self._wait(None, iter(()), tick)
                self._send(request)
                failure, result = self._wait(seconds, iter(feed), tick)
            except BaseException:
                self.stop()
                raise
        if failure:
            raise ExplorerError(failure)
        return result

    def stop(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()
            with suppress(OSError):
                self._process.stdin.close()  # type: ignore[union-attr]
            self._process = None

    def _send(self, frame: bytes) -> None:
        if not self._process:
            settings = [
                str(Path(__file__).parents[2]),
                str(self._memory_bytes),
                self._what,
                self._remedy,
            ]
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", _START, *settings],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                # numpy would reserve a buffer for every core, out of the memory allowed.
                env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            )
            self._inbox: queue.SimpleQueue[tuple[str, Any]] = queue.SimpleQueue()
            threading.Thread(
                target=_relay, args=(self._process.stdout, self._inbox), daemon=True
            ).start()
        with suppress(OSError):  # If it has died, the inbox says so.
            _write(self._process.stdin, frame)

    def _wait(
        self, seconds: float | None, feed: Iterator[Any], tick: Callable[[Any], None] | None
    ) -> tuple[str | None, Any]:
        started = ticked = time.monotonic()
        latest, ready = None, list(islice(feed, 1))
        while True:
            with suppress(queue.Empty):
                match self._inbox.get(timeout=_TICK_SECONDS):
                    case "done", outcome:
                        return outcome
                    case "report", latest:
                        pass
                    case "hungry", _:
                        self._send(_framed(ready))
                        ready = list(islice(feed, 1))  # While the worker is busy with the last.
                    case _:
                        raise StoppedError(
                            f"{self._what} crashed, most likely for lack of memory "
                            f"(it may use {self._memory_bytes / 1e9:.1f} GB). {self._remedy}"
                        )
            now = time.monotonic()
            if seconds is not None and now - started > seconds:
                raise StoppedError(f"{self._what} was stopped after {seconds:g} s. {self._remedy}")
            if tick and now - ticked >= _TICK_SECONDS:
                ticked = now
                tick(latest)


def report(progress: Any) -> None:
    """In the worker: tell the caller how far the work is."""
    _write(_to_caller, _framed(("report", progress)))


def fed() -> Iterator[Any]:
    """In the worker: the items of the caller's `feed`."""
    while True:
        _write(_to_caller, _framed(("hungry", None)))
        if not (items := pickle.loads(_from_caller.get())):
            return
        yield from items


_to_caller: IO[bytes] | None = None
_from_caller: queue.SimpleQueue[bytes] = queue.SimpleQueue()


def _import(module: str) -> None:
    import_module(module)
    gc.freeze()  # Or every full collection would walk all that was imported.


def _framed(message: Any) -> bytes:
    data = pickle.dumps(message)
    return len(data).to_bytes(8) + data


def _write(pipe: Any, frame: bytes) -> None:
    pipe.write(frame)
    pipe.flush()


def _read_frame(pipe: IO[bytes]) -> bytes:
    size = int.from_bytes(pipe.read(8))
    if not size or len(data := pipe.read(size)) < size:
        raise EOFError
    return data


def _relay(pipe: IO[bytes], inbox: queue.SimpleQueue[tuple[str, Any]]) -> None:
    with suppress(Exception), pipe:
        while True:
            inbox.put(pickle.loads(_read_frame(pipe)))
    inbox.put(("died", None))


def _serve() -> None:
    global _to_caller
    _, _, memory_bytes, what, remedy = sys.argv
    _to_caller = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not reach the pipe.
    with suppress(ImportError, ValueError):  # Windows has no such limit, and macOS may refuse it.
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (int(memory_bytes), int(memory_bytes)))
    threading.Thread(target=_read_until_caller_ends, daemon=True).start()
    while True:
        function, arguments = pickle.loads(_from_caller.get())
        try:
            with explained(f"{what} failed", remedy):
                outcome = None, function(*arguments)
        except ExplorerError as error:
            outcome = str(error), None  # type: ignore[assignment]
        _write(_to_caller, _framed(("done", outcome)))


def _read_until_caller_ends() -> None:
    """Its end closes the pipe. On Windows nothing else tells, as a parent's id stays the same."""
    with suppress(Exception):
        while True:
            _from_caller.put(_read_frame(sys.stdin.buffer))
    os._exit(1)
