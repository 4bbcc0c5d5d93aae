"""The Special tokens page, in Chromium."""

from playwright.sync_api import expect

import explorer
from tests.browser.driver import open_tab, settle

DEMOS = ("demo-byte-bpe", "demo-wordpiece")


def counts(page):
    return page.locator(".tv-figures b")


def test_roles_fit_a_narrow_window(visit):
    page = visit("special_tokens", [*DEMOS, "demo-canary", "demo-tiktoken"], width=760)
    assert page.locator(".te-roles").evaluate("box => box.scrollWidth <= box.clientWidth")


def test_new_tokens_are_typed_in_and_stay_text(visit):
    page, tokenizer = visit("special_tokens", DEMOS[1:]), explorer.load(DEMOS[1])
    open_tab(page, "Add tokens")
    page.get_by_role("combobox", name="New tokens").fill("<b>$x$")
    page.keyboard.press("Enter")
    settle(page)
    page.keyboard.press("Escape")
    page.get_by_label("A text that uses them").fill("[SELF]<b>$x$")
    expect(counts(page)).to_have_text([str(len(tokenizer.encode("[SELF]<b>$x$"))), "2"])
    expect(page.locator(".te-facts")).to_contain_text(f"<b>$x$ is {tokenizer.n_words + 2}")
