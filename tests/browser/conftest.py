import pytest

from tests.browser import driver


@pytest.fixture(scope="session")
def browser():
    if not driver.CHROMIUM:
        pytest.skip("Chromium is not on PATH, and CHROMIUM does not name it.")
    with driver.chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def url():
    with driver.served() as url:
        yield url


@pytest.fixture
def visit(browser, url):
    """Opens a page as a new visitor. Any script error, in Python or the browser, fails the test."""
    pages, errors = [], []

    def visit(path="", tokenizers=("demo-byte-bpe", "demo-wordpiece"), *, at=url, **options):
        pages.append(driver.open_page(browser, at, path, tokenizers, **options))
        pages[-1].on("pageerror", errors.append)
        return pages[-1]

    yield visit
    for page in pages:
        errors += page.get_by_test_id("stException").all_inner_texts()
        page.context.close()
    assert not errors
