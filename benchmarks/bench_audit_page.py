"""The Audit page's first finding, against going back to Compare, with the default tokenizers."""

import statistics
import time
from collections.abc import Iterator
from typing import Any

from playwright.sync_api import expect

from benchmarks.timing import Row
from tests.browser.driver import chromium, open_page, served, settle

_SHOWN = {"Audit": ".te-notice.te-error", "Compare": ".tv-tokens .t"}
_ROUNDS = 3


def seconds_to(page: Any, title: str) -> float:
    """From the click on its link to the frame that has its first result."""
    link = page.get_by_test_id("stTopNavLink").filter(has_text=title).locator("visible=true")
    link.hover()
    start = time.perf_counter()
    link.dispatch_event("click")
    page.locator(_SHOWN[title]).first.wait_for()
    taken = time.perf_counter() - start
    settle(page)
    return taken


def run() -> Iterator[Row]:
    with served() as url, chromium() as browser:
        page = open_page(browser, url)
        first = seconds_to(page, "Audit")
        expect(page.locator("svg text", has_text="Round trip")).to_be_visible()
        expect(page.locator('path[aria-label*="to come"]')).to_have_count(0)
        page.close()
        later, back = [], []
        for _ in range(_ROUNDS):
            page = open_page(browser, url)
            later.append(seconds_to(page, "Audit"))
            expect(page.locator("svg text", has_text="Round trip")).to_be_visible()
            back.append(seconds_to(page, "Compare"))
            page.close()
    baseline, against = statistics.median(back), "against going back to Compare"
    yield Row(f"Audit's first finding on a new server, {against}", baseline, first, at_most=5)
    yield Row(f"A later visitor's Audit, {against}", baseline, statistics.median(later), at_most=2)
