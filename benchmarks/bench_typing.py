"""From an edit to the next paint with its tokens, in Chromium, against `plain_page.py`."""

import statistics
from collections.abc import Iterator
from typing import Any

from benchmarks.texts import mixed
from benchmarks.timing import Row
from tests.browser.driver import chromium, open_page, served

# The clock starts at the key that sends the edit: any key for us, Ctrl+Enter for the plain page.
WATCH = """([area, selector, length, panels]) => {
  window.painted = new Promise((resolve) => {
    area.addEventListener("keydown", (key) => { window.started = key.timeStamp }, { capture: true });
    const root = area.getRootNode();
    const observer = new MutationObserver(() => {
      if (root.querySelectorAll(`${selector}[data-characters="${length}"]`).length < panels) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - window.started)));
    });
    observer.observe(root, { subtree: true, childList: true, attributes: true });
  });
}"""
FRAMES = """async (list) => {
  const gaps = [];
  for (let i = 0, last = performance.now(); i < 120; i++) {
    list.scrollTop += 150;
    const tokens = list.querySelectorAll(".t");
    tokens[tokens.length >> 1].dispatchEvent(new PointerEvent("pointermove", { bubbles: true }));
    await new Promise(requestAnimationFrame);
    gaps.push(-last + (last = performance.now()));
  }
  return gaps;
}"""


def edit(page: Any, length: int, plain: bool, text: str | None = None) -> float:
    """Type one letter, or put in a whole text, and give the seconds until it is painted."""
    area = page.get_by_label("Text", exact=True)
    page.evaluate(
        WATCH, [area.element_handle(), ".plain" if plain else ".tv", length, 4 if plain else 1]
    )
    if text is None:
        page.keyboard.press("x")
    else:
        area.focus()
        area.evaluate(
            """(area, text) => {
              Object.getOwnPropertyDescriptor(HTMLTextAreaElement.prototype, "value").set.call(area, text);
              area.dispatchEvent(new Event("input", { bubbles: true }));
            }""",
            text,
        )
    if plain:
        page.wait_for_timeout(100)
        page.keyboard.press("Control+Enter")
    milliseconds = page.evaluate("window.painted")
    page.wait_for_timeout(700 + length / 100)  # What follows the paint is not the next edit's.
    return milliseconds / 1000


def run() -> Iterator[Row]:
    with served() as app, served("benchmarks/plain_page.py") as baseline, chromium() as browser:
        ours = open_page(browser, app)
        ours.locator(".tv-panel").nth(3).wait_for()
        plain = browser.new_page(viewport=ours.viewport_size)
        plain.goto(baseline)
        plain.locator(".plain").nth(3).wait_for(state="attached")
        for size, rounds, target in ((2_000, 11, 2), (100_000, 5, 15)):
            times: dict[Any, list[float]] = {plain: [], ours: []}
            for page in times:
                edit(page, size, page is plain, mixed(size))
            for typed in range(1, rounds + 1):
                for page, taken in times.items():
                    taken.append(edit(page, size + typed, page is plain))
            medians = [statistics.median(taken) for taken in times.values()]
            yield Row(
                f"Edit to paint, 4 tokenizers, {size:,} characters", medians[0], medians[1], target
            )
        plain.close()
        edit(ours, 1_000_000, False, mixed(1_000_000))
        gaps = ours.locator(".tv-tokens").first.evaluate(FRAMES)
        slow = statistics.quantiles(gaps, n=20)[-1] / 1000
        work = "Frame while scrolling and hovering, 1,000,000 characters (95th percentile, against 60 Hz)"
        yield Row(work, 1 / 60, slow, at_most=2)
