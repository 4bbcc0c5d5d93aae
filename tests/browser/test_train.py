"""The Train page, in Chromium."""

import random

from playwright.sync_api import expect

import explorer
from tests.browser.driver import go_to, opened, settle


def press_train(page):
    page.get_by_test_id("stMain").get_by_role("button", name="Train").click()


def test_a_training_that_ends_on_another_page_joins_the_sidebar(visit):
    page = visit("train", ("bytes",))
    expect(page.get_by_role("note")).to_contain_text("This is a preview")
    press_train(page)
    go_to(page, "Compare")
    expect(page.locator(".tv-name")).to_contain_text(["bytes", "byte-bpe-1500"])
    with page.expect_download() as download:
        opened(page, "Details of byte-bpe-1500").get_by_role("button", name="Download").click()
    assert explorer.load(download.value.path()).n_words == 1500


def test_training_can_be_stopped(visit, tmp_path):
    (tmp_path / "noise.txt").write_text(random.Random(0).randbytes(8_000_000).hex("\n", 20))
    page = visit("train", ("bytes",))
    page.get_by_text("Path", exact=True).click()
    page.get_by_placeholder("A file or folder").fill(str(tmp_path / "noise.txt"))
    page.keyboard.press("Enter")
    settle(page)
    page.get_by_role("combobox", name="Kind").click()
    page.get_by_role("option", name="unigram", exact=True).click()
    settle(page)
    press_train(page)
    page.get_by_test_id("stMain").get_by_role("button", name="Stop").click()
    expect(page.get_by_role("note")).to_contain_text("Training was stopped")
    expect(page.locator(".te-choice")).to_have_count(1)
    expect(page.get_by_test_id("stMain").get_by_role("button", name="Train")).to_be_enabled()
