"""A new server's first visit, to the first panel, against a second visitor's."""

import statistics
import time
from collections.abc import Iterator
from typing import Any

from benchmarks.timing import Row
from tests.browser.driver import chromium, served

_WARMING_SECONDS = 6


def visit_seconds(browser: Any, url: str) -> float:
    page = browser.new_context().new_page()
    start = time.perf_counter()
    page.goto(url)
    page.locator(".tv-tokens .t").first.wait_for()
    taken = time.perf_counter() - start
    page.get_by_test_id("stDataFrame").first.wait_for()
    page.close()
    return taken


def run() -> Iterator[Row]:
    with chromium() as browser:
        for pause in 0, 3:
            first, second = [], []
            for _ in range(5):
                with served() as url:
                    time.sleep(pause)
                    first.append(visit_seconds(browser, url))
                    time.sleep(_WARMING_SECONDS)  # Or that work would slow the baseline.
                    second.append(visit_seconds(browser, url))
            work = f"First visit, {pause} s after the server starts, against a second"
            yield Row(work, statistics.median(second), statistics.median(first), at_most=1.3)
