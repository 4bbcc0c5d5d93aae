import os
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

from explorer import ExplorerError
from explorer.support.worker import Worker, fed, report


def add_up():
    report("adding")
    time.sleep(0.3)
    return sum(fed())


@pytest.fixture
def worker():
    with Worker("The work", "Do less.", 10**9) as worker:
        yield worker


def test_feeding_and_reporting(worker):
    seen = []
    assert worker.call(add_up, feed=range(5), tick=seen.append) == 10
    assert seen[-1] == "adding"


@pytest.mark.parametrize(
    ("work", "message"),
    [
        ((time.sleep, 60), "stopped after 3 s"),
        ((os.abort,), "crashed"),
        ((bytearray, 2 * 10**9), "MemoryError"),
        ((int, "owl"), "failed .*owl.* Do less"),
    ],
)
def test_each_failure_is_explained_and_the_next_call_works(worker, work, message):
    with pytest.raises(ExplorerError, match=message):
        worker.call(*work, seconds=3)
    assert worker.call(abs, -1) == 1


def test_raising_from_the_tick_ends_the_process(worker):
    process_id = worker.call(os.getpid)
    with pytest.raises(ZeroDivisionError):
        worker.call(time.sleep, 60, tick=lambda _: 1 / 0)
    assert worker.call(os.getpid) != process_id


def test_it_ends_with_its_caller_where_a_parents_id_never_changes():
    script = (
        "import os, time; from explorer.support.worker import Worker;"
        "worker = Worker('Work', '', 10**9);"
        "worker.call(exec, 'import os; os.getppid = lambda parent=os.getppid(): parent');"
        "print(worker.call(os.getpid), flush=True); worker.call(time.sleep, 60)"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as caller:
        child = psutil.Process(int(caller.stdout.readline()))
        caller.kill()
    deadline = time.monotonic() + 20
    with suppress(psutil.NoSuchProcess):
        while child.status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline
            time.sleep(0.01)
