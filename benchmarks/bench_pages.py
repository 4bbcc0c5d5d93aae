"""Each page's first result, against going back to Compare, with the default tokenizers."""

import statistics
import time
from collections.abc import Iterator
from typing import Any

from playwright.sync_api import expect

from benchmarks.timing import Row
from tests.browser.driver import chromium, open_page, served, settle

# The last page stays on screen until the next has run, so each of these is on one page only.
_RESULTS = {
    "Vocabulary": '[class*="st-key-te-chart-vocabulary"] svg.marks',
    "Special tokens": ".te-roles",
    "Canary": ".st-key-canary-prompt .ps-id",
    "Corpus": ".te-notice.te-info",
    "Audit": ".te-notice.te-error",
    "Train": ".te-notice.te-info",
    "Compare": '[class*="st-key-compare-tokens"] .tv-tokens .t',
}
_ROUNDS = 3
_READING_SECONDS = 2


def seconds_to(page: Any, title: str) -> float:
    """From the click on its link to the frame that has its first result."""
    link = page.get_by_test_id("stTopNavLink").filter(has_text=title).locator("visible=true")
    link.hover()
    start = time.perf_counter()
    link.dispatch_event("click")
    page.locator(_RESULTS[title]).first.wait_for()
    taken = time.perf_counter() - start
    settle(page, background=True)
    return taken


def there_and_back(browser: Any, url: str, title: str) -> tuple[float, float]:
    """For a new visitor, who has had a glance at Compare."""
    page = open_page(browser, url)
    time.sleep(_READING_SECONDS)
    there = seconds_to(page, title)
    expect(page.locator('path[aria-label*="to come"]')).to_have_count(0)
    back = seconds_to(page, "Compare")
    page.close()
    return there, back


def run() -> Iterator[Row]:
    against = "against going back to Compare"
    with chromium() as browser:
        for title in list(_RESULTS)[:-1]:
            visits, later = [], []
            for _ in range(_ROUNDS):
                with served() as url:
                    visits.append(there_and_back(browser, url, title))
                    if title == "Audit":
                        later.append(there_and_back(browser, url, title)[0])
            first, back = map(statistics.median, zip(*visits, strict=True))
            yield Row(f"{title}: first result on a new server, {against}", back, first, at_most=5)
            if later:
                work = f"A later visitor's {title}, {against}"
                yield Row(work, back, statistics.median(later), at_most=2)
