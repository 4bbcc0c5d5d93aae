"""Choosing tokenizers, in Chromium."""

import json
import socket

import pytest
from playwright.sync_api import expect

from explorer.loading import catalogue
from tests import fake_hub
from tests.browser.driver import add_tokenizer, served, settle, type_text, upload_tokenizer
from tests.data import GOLDEN, HARD


def names(page):
    return page.locator(".tv-name")


def test_search_sets_paths_and_removal(visit):
    page = visit(tokenizers=("bytes",))
    search = page.get_by_role("combobox", name="Add a tokenizer")
    search.click()
    search.fill("llama 3")
    expect(page.get_by_role("option", name="Llama 3.1")).to_contain_text("gated")
    search.fill("demo: ctrl")
    page.get_by_role("option", name="demo-ctrl").click()
    expect(names(page)).to_have_text(["bytes", "demo-ctrl"])
    add_tokenizer(page, str(GOLDEN / "lingua/tiny.tiktoken"))
    page.get_by_role("button", name="Remove bytes").click()
    expect(names(page)).to_have_text(["demo-ctrl", "tiny.tiktoken"])
    page.get_by_text("Offline", exact=True).click()
    expect(names(page)).to_have_text(catalogue.SETS["Offline"])


def test_uploads_options_and_a_panicking_file(visit, tmp_path):
    page = visit(tokenizers=("bytes",))
    (tmp_path / "vocab.txt").write_text("[UNK]\nowl\n")
    upload_tokenizer(page, tmp_path / "vocab.txt")
    type_text(page, "OWL")
    expect(page.locator(".tv-ids").nth(1)).to_have_text("1")
    page.get_by_role("button", name="Details of vocab.txt").click()
    page.get_by_test_id("stPopoverBody").get_by_test_id("stCheckbox").filter(
        has_text="lowercase"
    ).click()
    expect(page.locator(".tv-ids").nth(1)).to_have_text("0")
    page.keyboard.press("Escape")

    (tmp_path / "$a$__b__.json").write_text(
        json.dumps(HARD["upload-panics-1"]["setup"]["tokenizer_json"])
    )
    upload_tokenizer(page, tmp_path / "$a$__b__.json")
    expect(page.get_by_role("alert")).to_contain_text("$a$__b__.json is whole, but")
    expect(names(page)).to_have_text(["bytes", "vocab.txt"])


def test_each_refusal_stands_by_its_tokenizer(visit, tmp_path):
    hub = fake_hub.start()
    with served(env={"HF_ENDPOINT": hub.url, "HF_HOME": str(tmp_path)}) as url:
        page = visit(tokenizers=("fake/gated", "fake/good", "fake/missing"), at=url)
        expect(page.get_by_role("alert")).to_contain_text(["is gated", "Check the spelling"])
        expect(names(page)).to_have_text(["good"])
    hub.shutdown()


@pytest.mark.parametrize("network", ["refuses", "is silent"])
def test_with_no_network_it_opens_on_built_in_tokenizers(visit, tmp_path, network):
    with socket.socket() as hub:
        hub.bind(("127.0.0.1", 0))
        if network == "is silent":
            hub.listen()
        env = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.getsockname()[1]}", "HF_HOME": str(tmp_path)}
        with served(env=env) as url:
            page = visit(tokenizers=(), at=url)
            settle(page)
            expect(names(page)).to_have_text(catalogue.OFFLINE_DEFAULTS)
            expect(page.get_by_role("note")).to_contain_text("cannot be reached")


def test_the_keyboard_opens_and_closes_a_narrow_windows_sidebar(visit):
    page = visit(width=700)
    remove = page.get_by_role("button", name="Remove demo-wordpiece")
    expect(remove).to_be_hidden()
    page.get_by_test_id("stExpandSidebarButton").press("Enter")
    expect(remove).to_be_visible()
    page.get_by_test_id("stSidebarCollapseButton").get_by_role("button").press("Enter")
    expect(remove).to_be_hidden()
