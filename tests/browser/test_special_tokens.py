"""The Special tokens page, in Chromium."""

import json

from playwright.sync_api import expect

import explorer
from tests.browser.driver import settle

DEMOS = ("demo-byte-bpe", "demo-wordpiece")


def open_tab(visit, name, tokenizers=DEMOS):
    page = visit("special_tokens", tokenizers)
    page.get_by_role("tab", name=name).click()
    settle(page)
    return page


def enter(page, label, text):
    page.get_by_label(label, exact=True).fill(text)
    page.get_by_label(label, exact=True).blur()
    settle(page)


def counts(page):
    return page.locator(".tv-figures b")


def test_roles_and_added_tokens(visit):
    page = visit("special_tokens", DEMOS)
    wordpiece = explorer.load(DEMOS[1])
    expect(page.locator(".te-roles")).to_contain_text(f"[PAD] {wordpiece.pad_id}")
    expect(page.locator(".te-facts")).to_contain_text(f"Id {wordpiece.eos_id} is EOS and separator")
    with page.expect_download() as saved:
        page.get_by_role("button", name="JSON").click()
    rows = json.loads(saved.value.path().read_bytes())
    assert {
        r["piece"]: r["id"] for r in rows if r["tokenizer"] == DEMOS[1]
    } == wordpiece.special_tokens


def test_roles_fit_a_narrow_window(visit):
    page = visit("special_tokens", [*DEMOS, "demo-canary", "demo-tiktoken"], width=760)
    assert page.locator(".te-roles").evaluate("box => box.scrollWidth <= box.clientWidth")


def test_truncation_and_padding_beside_a_tokenizer_that_fails(visit):
    page = open_tab(visit, "Frames", ["demo-wordpiece", "mock"])
    enter(page, "Maximum length", "6")
    expect(counts(page).first).to_have_text("6")
    expect(page.locator(".tv")).to_contain_text("cut off by the maximum length")
    expect(page.locator(".tv")).to_contain_text("is not an id")
    enter(page, "Maximum length", "70")
    page.get_by_role("radio", name="Left").click()
    expect(counts(page).first).to_have_text("70")
    page.locator(".tv-foot button").first.click()
    ids, tokenizer = (
        json.loads(page.evaluate("navigator.clipboard.readText()")),
        explorer.load(DEMOS[1]),
    )
    assert (ids[0], ids[-1]) == (tokenizer.pad_id, tokenizer.eos_id)


def test_a_typed_name_and_new_tokens(visit):
    page = open_tab(visit, "Token or text", DEMOS[1:])
    tokenizer = explorer.load(DEMOS[1])
    enter(page, "A text with names of special tokens", "[SEP]")
    as_text = len(tokenizer.encode("[SEP]", parse_special=False))
    expect(counts(page)).to_have_text(["1", str(as_text)])

    page.get_by_role("tab", name="Add tokens").click()
    settle(page)
    page.get_by_role("combobox", name="New tokens").fill("<b>$x$")
    page.keyboard.press("Enter")
    settle(page)
    page.keyboard.press("Escape")
    enter(page, "A text that uses them", "[SELF]<b>$x$")
    expect(counts(page)).to_have_text([str(len(tokenizer.encode("[SELF]<b>$x$"))), "2"])
    expect(page.locator(".te-facts")).to_contain_text(f"<b>$x$ is {tokenizer.n_words + 2}")


def test_control_codes(visit):
    page = open_tab(visit, "Control codes")
    page.get_by_role("button", name="Add demo-ctrl").click()
    expect(page.locator(".te-facts dt")).to_have_text(["demo-ctrl"])
    enter(page, "Prompt", "A knife")
    expect(page.locator(".te-warning")).to_contain_text("does not start with a control code")
    page.get_by_role("combobox", name="Control code").fill("Horror")
    page.get_by_role("option", name="Horror").click()
    expect(page.get_by_label("Prompt", exact=True)).to_have_value("Horror A knife")
    expect(page.get_by_text("does not start with a control code")).to_have_count(0)
