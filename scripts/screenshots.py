"""Take the screenshots in `docs/images`, from the real app on its default tokenizers.

Name some images to take only those.
"""

import sys
from pathlib import Path
from typing import Any

from playwright.sync_api import expect

from explorer.ui.app import PAGES
from tests.browser.driver import chromium, open_page, served, settle, still, type_text

IMAGES = Path(__file__).parents[1] / "docs" / "images"
HEIGHTS = {"compare": 905, "canary": 960, "corpus": 1230, "extend": 1100, "why": 1400}
CLICKS = {"canary": "Training pair", "extend": "Extend"}


def main() -> None:
    with served() as url, chromium() as browser:
        for name in sys.argv[1:] or [*PAGES, "extend", "why"]:
            path = {"compare": "", "why": "", "extend": "train"}.get(name, name)
            chosen = ["openai-community/gpt2"] if name == "why" else []
            page = open_page(browser, url, path, chosen, height=HEIGHTS.get(name, 900))
            subject(page, name).screenshot(path=IMAGES / f"{name}.png")
            page.close()


def subject(page: Any, name: str) -> Any:
    """The page or a part of it, once it shows what the picture is about."""
    if name == "why":
        type_text(page, "Unbelievably")
        page.locator(".tv-tokens .t").nth(1).click()
        still(page.locator(".st-key-compare-why svg.marks"))
        return page.locator(".st-key-compare-why")
    if name in CLICKS:
        page.get_by_text(CLICKS[name], exact=True).click()
    settle(page, background=True)
    expect(page.get_by_test_id("stSkeleton")).to_have_count(
        0
    )  # Controls whose code has yet to come.
    for chart in page.get_by_test_id("stVegaLiteChart").all():
        still(chart.locator("svg.marks"))
    page.locator('path[aria-label*="to come"]').first.wait_for(state="detached")
    if name == "compare":
        page.locator(".tv-tokens").first.get_by_text("234").hover()
    return page


if __name__ == "__main__":
    main()
