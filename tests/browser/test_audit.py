"""The Audit page, in Chromium."""

import json

import pytest
from playwright.sync_api import expect

import explorer
from tests.browser.driver import click_chart, settle, upload_tokenizer

FAMILIES = ["bytes", "mock", "demo-ctrl", "demo-canary", "demo-unigram", "demo-wordpiece"]


def pick(page, label, name):
    page.get_by_role("combobox", name=label, exact=True).click()
    page.get_by_role("option", name=name, exact=True).click()
    settle(page)


def open_diff(page):
    page.get_by_role("tab", name="Diff").click()
    expect(page.get_by_text("Examples", exact=True)).to_be_visible()
    settle(page)


def test_findings_of_every_family_and_an_example_in_compare(visit):
    page = visit("audit", FAMILIES)
    expect(page.locator(".te-error")).to_contain_text("Silently drops 1 character")
    expect(page.locator("svg text", has_text="Round trip")).to_be_visible()
    for name in ("mock", "demo-canary", "bytes", "demo-ctrl"):
        pick(page, "Findings for", name)
        expect(page.get_by_text(explorer.audit(name).summary)).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="JSON").click()
    assert json.loads(download.value.path().read_text())[0]["check"] == "dropped bytes"
    page.get_by_text("Evidence").first.click()
    expect(page.locator(".tv")).to_contain_text("1 character dropped")
    page.get_by_role("button", name="Open in Compare").first.click()
    expect(page.get_by_label("Text", exact=True)).to_have_value("a \na")


def test_diff_with_the_users_lines_and_its_link(visit, tmp_path):
    page = visit("audit", ["demo-byte-bpe", "demo-ctrl"])
    open_diff(page)
    expect(page.locator(".te-warning")).to_contain_text("give different ids")
    expect(page.locator(".tv-tokens")).to_have_count(2)
    pick(page, "B", "demo-byte-bpe")
    expect(page.locator(".te-success")).to_contain_text("give the same ids")

    (tmp_path / "good.txt").write_bytes(b"\xef\xbb\xbfone\r\n\r\ntwo\r\n")
    (tmp_path / "bad.txt").write_bytes(b"caf\xe9")
    page.get_by_role("button", name="Your texts").click()
    upload = page.get_by_test_id("stPopoverBody").locator("input[type=file]")
    upload.set_input_files(tmp_path / "good.txt")
    expect(page.locator(".te-success")).to_contain_text("your texts: 2,")
    page.keyboard.press("Escape")
    page.get_by_role("tab", name="Findings").click()
    expect(page.get_by_text("Findings for")).to_be_visible()
    open_diff(page)
    expect(page.locator(".te-success")).to_contain_text("your texts: 2,")
    page.get_by_role("button", name="Your texts").click()
    upload.set_input_files(tmp_path / "bad.txt")
    expect(page.locator(".te-error")).to_contain_text("bad.txt is not UTF-8")

    page.keyboard.press("Escape")
    page.get_by_role("button", name="Share").click()
    page = visit(
        "audit?" + page.get_by_test_id("stCode").inner_text().strip().partition("?")[2], ()
    )
    expect(page.locator(".te-success")).to_contain_text("give the same ids")


def test_two_uploads_become_the_pair(visit, tmp_path):
    explorer.load("demo-unigram").save(tmp_path)
    page = visit("audit", ["demo-byte-bpe", "demo-wordpiece"])
    open_diff(page)
    for name in ("old.model", "new.model"):
        (tmp_path / name).write_bytes((tmp_path / "tokenizer.model").read_bytes())
        upload_tokenizer(page, tmp_path / name)
    expect(page.locator(".te-success")).to_contain_text("old.model and new.model give the same ids")


def test_a_diff_needs_two(visit):
    page = visit("audit", ["bytes"])
    open_diff(page)
    expect(page.locator(".te-info")).to_contain_text("A diff needs two tokenizers")


@pytest.mark.hub
@pytest.mark.openai
def test_an_example_brings_its_tokenizers(visit):
    page = visit("audit", ["bytes"])
    open_diff(page)
    page.get_by_text("GPT-2: Hub and tiktoken").click()
    expect(page.locator(".te-success")).to_contain_text("gpt2 and r50k_base give the same ids")


@pytest.mark.hub
def test_a_cell_chooses_its_tokenizer_whose_check_may_have_two_findings(visit):
    page = visit("audit", ["demo-ctrl", "sentence-transformers/all-MiniLM-L6-v2"])
    for _ in range(2):
        click_chart(page, page.locator('path[aria-label*="tokenizer: all-MiniLM"]').last)
        expect(page.get_by_text("The file stores")).to_have_count(2)
        settle(page)
        pick(page, "Findings for", "demo-ctrl")
        expect(page.get_by_text("The file stores")).to_have_count(0)
