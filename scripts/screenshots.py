"""Take the screenshots in `docs/images`, from the real app on its default tokenizers."""

from pathlib import Path

from explorer.ui.app import PAGES
from tests.browser.driver import chromium, open_page, served, settle, type_text

IMAGES = Path(__file__).parents[1] / "docs" / "images"
HEIGHTS = {"compare": 905, "canary": 960, "corpus": 1230}


def main() -> None:
    with served() as url, chromium() as browser:
        for name in PAGES:
            page = open_page(
                browser, url, name.replace("compare", ""), height=HEIGHTS.get(name, 900)
            )
            if name == "canary":
                page.get_by_text("Training pair").click()
            page.wait_for_timeout(3000)
            settle(page)
            if name == "compare":
                page.locator(".tv-tokens").first.get_by_text("234").hover()
            page.screenshot(path=IMAGES / f"{name}.png")

        page = open_page(browser, url, tokenizers=["openai-community/gpt2"], height=1400)
        type_text(page, "Unbelievably")
        page.locator(".tv-tokens .t").nth(1).click()
        page.locator(".st-key-compare-why .vega-embed").wait_for()
        page.wait_for_timeout(1000)
        page.locator(".st-key-compare-why").screenshot(path=IMAGES / "why.png")


if __name__ == "__main__":
    main()
