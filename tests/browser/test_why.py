"""Why was it cut here? On the Compare page, in Chromium."""

from playwright.sync_api import expect

import explorer
from tests.browser.driver import settle, still, type_text

HINT = "Click a token, or press Enter on it"


def choose(page, panel, token):
    page.mouse.move(0, 0)
    page.locator(".tv-tokens").nth(panel).locator(".t").nth(token).click()
    return page.locator(".st-key-compare-why")


def test_each_family_shows_its_own_steps(visit):
    legends = {
        "demo-byte-bpe": "lowest rank first",
        "demo-tiktoken": "lowest rank first",
        "demo-ctrl": "lowest rank first",
        "demo-canary": "Pre-tokens",
        "demo-unigram": "with its score",
        "demo-wordpiece": "The longest is taken",
    }
    page = visit(tokenizers=[*legends, "mock"], height=1600)
    type_text(page, "bridges burn")
    expect(page.get_by_text(HINT)).to_be_visible()
    for panel, (name, legend) in enumerate(legends.items()):
        first = explorer.load(name).encode("bridges burn")[0]
        why = choose(page, panel, 0)
        expect(why.locator(".te-why-title")).to_contain_text(name)
        expect(why).to_contain_text(legend)
        expect(why.locator("svg text", has_text=f"id {first}").first).to_be_visible()
    why.get_by_role("button", name="Close").click()
    expect(page.get_by_text(HINT)).to_be_visible()


def test_text_stays_text_and_a_choice_lapses_with_its_text(visit):
    page = visit(tokenizers=["demo-tiktoken"])
    type_text(page, "<b>$x$</b>")
    expect(choose(page, 0, 0).locator("dd").first).to_have_text("<b>$x$</b>")
    type_text(page, "another text")
    expect(page.get_by_text(HINT)).to_be_visible()


def test_an_inserted_token_and_a_change_of_options(visit):
    page = visit(tokenizers=["demo-wordpiece"])
    type_text(page, "river")
    expect(choose(page, 0, 0)).to_contain_text("longest entry")
    page.get_by_role("button", name="Special tokens").click()
    page.get_by_text("Add the tokenizer's own frame").click()
    page.keyboard.press("Escape")
    settle(page)
    expect(page.get_by_text(HINT)).to_be_visible()
    expect(choose(page, 0, 0)).to_contain_text("It stands for no text")


def test_a_million_characters(visit):
    page = visit(tokenizers=["demo-byte-bpe"])
    type_text(page, "the old bridge stood\n" * 47_619 + "!")
    expect(page.locator(".tv-foot button")).to_be_enabled()  # All tokens have arrived.
    settle(page)
    choose(page, 0, 0)
    expect(page.locator(".te-why-own")).to_have_text("the")


def test_escape_brings_the_token_back_from_its_explanation(visit):
    page = visit(
        tokenizers=["bytes", "demo-ctrl", "demo-unigram", "demo-wordpiece"], width=700, height=600
    )
    tokens = page.get_by_role("group", name="Tokens of bytes")
    tokens.focus()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    expect(page.locator(".te-why-title")).to_be_in_viewport()
    expect(tokens).not_to_be_in_viewport()
    still(page.locator(".te-why-title"))
    page.keyboard.press("Escape")
    expect(tokens).to_be_in_viewport()
