"""Take the screenshots in `docs/images`, from the real app on its default tokenizers.

Name some pages to take only theirs.
"""

import sys
from pathlib import Path

from explorer.ui.app import PAGES
from tests.browser.driver import chromium, open_page, served, settle, still, type_text

IMAGES = Path(__file__).parents[1] / "docs" / "images"
HEIGHTS = {"compare": 905, "canary": 960, "corpus": 1230}


def main() -> None:
    with served() as url, chromium() as browser:
        for name in sys.argv[1:] or PAGES:
            page = open_page(
                browser, url, name.replace("compare", ""), height=HEIGHTS.get(name, 900)
            )
            if name == "canary":
                page.get_by_text("Training pair").click()
            settle(page)
            page.get_by_test_id("stProgress").first.wait_for(state="detached")
            for chart in page.get_by_test_id("stVegaLiteChart").all():
                still(chart.locator("svg.marks"))
            page.locator('path[aria-label*="to come"]').first.wait_for(state="detached")
            if name == "compare":
                page.locator(".tv-tokens").first.get_by_text("234").hover()
            page.screenshot(path=IMAGES / f"{name}.png")

        page = open_page(browser, url, tokenizers=["openai-community/gpt2"], height=1400)
        type_text(page, "Unbelievably")
        page.locator(".tv-tokens .t").nth(1).click()
        still(page.locator(".st-key-compare-why svg.marks"))
        page.locator(".st-key-compare-why").screenshot(path=IMAGES / "why.png")


if __name__ == "__main__":
    main()
