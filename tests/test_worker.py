import os
import time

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
