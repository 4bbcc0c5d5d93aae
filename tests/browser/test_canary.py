"""The Canary page, in Chromium."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.driver import open_tab, served, settle, upload_tokenizer
from tests.canary.fixtures import AGGREGATE
from tests.data import GOLDEN


def prompt(page):
    return page.locator(".st-key-canary-prompt")


def expect_ids(page, *ids):
    expect(prompt(page).locator(".ps-id")).to_have_text(list(map(str, ids)))
    settle(page)


@pytest.fixture
def page(visit):
    page = visit("canary", ["demo-canary"])
    expect(page.get_by_text("demo-canary is a small demo")).to_be_visible()
    upload_tokenizer(page, AGGREGATE)
    expect(page.get_by_text("demo-canary is a small demo")).to_be_hidden()
    expect_ids(page, 7, 4, 16, 62, 62, 5, 9, 11, 13)
    return page


@pytest.mark.hub
def test_it_opens_on_the_released_model_whose_chat_template_lacks_an_id(visit):
    page = visit("canary", ["bytes"])
    expect_ids(page, 16053, 7, 4, 16, 64, 64, 5, 9, 11, 13)
    expect(open_tab(page, "Chat template")).to_contain_text("leaves out the first id, 16053")
    open_tab(page, "Copy")
    page.get_by_role("combobox", name="Canary tokenizer").click()
    page.get_by_role("option", name="demo-canary").click()
    copy = page.get_by_role("tabpanel", name="Copy")
    expect(copy).to_contain_text("explorer.load('demo-canary')")
    copy.get_by_role("button", name="Copy to clipboard").first.press("Enter")
    expect_ids(page, *json.loads(page.evaluate("navigator.clipboard.readText()")))


def test_offline_it_opens_on_the_demo(visit, tmp_path):
    env = {"HF_HOME": str(tmp_path), "HF_HUB_CACHE": str(tmp_path), "HF_HUB_OFFLINE": "1"}
    with served(env=env) as url:
        page = visit("canary", ["bytes"], at=url)
        expect(page.get_by_text("demo-canary is a small demo")).to_be_visible()
        expect(prompt(page).locator(".ps-id")).to_have_count(9)


def test_controls_move_ids_and_offer_only_what_the_tokenizer_has(page):
    page.get_by_role("combobox", name="target_lang").click()
    expect(page.get_by_role("option")).to_have_text(["en", "de", "es", "fr"])
    page.get_by_role("option", name="de").click()
    expect(prompt(page).locator(".ps-moved")).to_have_text(re.compile(r"<\|de\|>76.*was 62"))
    page.get_by_role("textbox", name="text (the answer)").fill("Hallo Welt")
    expect_ids(page, 7, 4, 16, 62, 76, 5, 9, 11, 13, 1548, 1541, 3)
    expect(prompt(page).locator(".ps-masked")).to_have_count(3)
    page.get_by_role("textbox", name="text (the answer)").fill("<|0|> Hallo Welt <|9|>")
    expect(prompt(page)).to_contain_text("NeMo moves them")
    expect(prompt(page).get_by_test_id("stVegaLiteChart")).to_be_visible()
    page.get_by_role("textbox", name="text (the answer)").fill("<|900|>")
    expect(prompt(page).get_by_role("alert")).to_contain_text("<|899|>")

    page.get_by_text("Transcribe", exact=True).click()
    upload_tokenizer(page, GOLDEN / "canary/canary1_aggregate_gzip.nemo")
    expect_ids(page, 3, 4, 8, 4, 11)
    expect(page.get_by_text("Timestamps", exact=True)).to_be_hidden()
    expect(page.get_by_role("combobox", name="emotion")).to_be_hidden()
    page.get_by_text("Translate", exact=True).click()
    expect_ids(page, 3, 4, 9, 5, 11)


def test_id_ranges_and_pasted_output_are_drawn(page):
    expect(open_tab(page, "Id ranges")).to_contain_text("1,408 to 1,647")
    panel = open_tab(page, "Decode output")
    panel.get_by_role("textbox").fill("tensor([7, 4, 16, 62, 76, 5, 9, 10, 13, 205, 1548, 210, 3])")
    panel.get_by_role("textbox").blur()
    expect(panel).to_contain_text("target_lang = de")
    expect(panel.get_by_test_id("stVegaLiteChart")).to_contain_text("Hallo")
