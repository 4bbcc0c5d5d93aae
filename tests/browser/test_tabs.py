"""The open tab of each page, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.browser.driver import settle

TABS = [
    ("", "Compare", "By script", "by_script("),
    ("vocabulary", "Vocabulary", "Changes", "changes("),
    ("special_tokens", "Special tokens", "Frames", "add_special_tokens=True"),
    ("canary", "Canary", "Check a manifest", "check_manifest("),
    ("train", "Train", "Sweep over sizes", "sweep("),
]


def offered(page, button):
    page.get_by_role("button", name=button).click()
    code = page.get_by_test_id("stPopoverBody").locator("code").text_content()
    page.keyboard.press("Escape")
    settle(page)
    return code


@pytest.mark.parametrize(("path", "title", "name", "call"), TABS)
def test_it_outlasts_a_page_change_and_is_in_the_python_and_the_link(
    visit, path, title, name, call
):
    page = visit(path, ["demo-canary", "bytes"])
    tab = page.get_by_role("tab", name=name)
    tab.click()
    settle(page)
    for heading in ("Audit", title):
        page.get_by_role("link", name=heading).click()
        expect(page.get_by_role("heading", name=heading, exact=True)).to_be_visible()
        settle(page)
    expect(tab).to_have_attribute("aria-selected", "true")
    lines = offered(page, "Python")
    assert call in lines
    exec(lines, {})
    page.goto(offered(page, "Share"))
    expect(tab).to_have_attribute("aria-selected", "true")
