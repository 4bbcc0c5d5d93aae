"""The Train page, in Chromium."""

import random

from playwright.sync_api import expect

import explorer
from explorer.loading.catalogue import BUILT_IN
from explorer.training import KINDS
from tests.browser.driver import settle
from tests.data import GOLDEN


def choose_kind(page, kind):
    page.get_by_role("combobox", name="Kind").click()
    page.get_by_role("option", name=kind, exact=True).click()
    settle(page)


def press_train(page):
    page.get_by_test_id("stMain").get_by_role("button", name="Train").click()


def use_path(page, path):
    page.get_by_text("Path", exact=True).click()
    page.get_by_placeholder("A file or folder").fill(str(path))
    page.keyboard.press("Enter")
    settle(page)


def test_every_kind_trains_and_joins_the_selection(visit):
    page = visit("train", ("bytes",))
    expect(page.get_by_role("note")).to_contain_text("This is a preview")
    expect(page.locator(".te-plain")).to_contain_text("% fewer than bytes")
    for number, kind in enumerate(KINDS, 2):
        choose_kind(page, kind)
        if kind == "micro":
            page.get_by_role("button", name="Options").click()
            page.get_by_test_id("stCheckbox").filter(has_text="prefer_hf").click()
            page.keyboard.press("Escape")
            settle(page)
        press_train(page)
        expect(page.locator(".te-choice b")).to_have_count(number)
        expect(page.locator(".te-success")).to_contain_text([f"Trained {kind} on"])

    with page.expect_download() as download:
        page.get_by_role("button", name="Download the tokenizer").click()
    assert explorer.load(download.value.path()).languages == ["en", "de", "es", "fr"]
    expect(visit(tokenizers=("bytes",)).locator(".te-choice")).to_have_count(1)  # Another tab.


def test_a_sweep_and_a_size_below_the_alphabet(visit):
    page = visit("train", ("bytes",))
    use_path(page, GOLDEN / "corpus/en.txt")
    page.get_by_label("Vocabulary size").fill("50")
    page.keyboard.press("Enter")
    settle(page)
    press_train(page)
    expect(page.get_by_role("alert")).to_contain_text("at least 256")

    page.get_by_role("tab", name="Sweep over sizes").click()
    page.get_by_label("Sizes", exact=True).fill("280, 320")
    page.keyboard.press("Enter")
    settle(page)
    page.get_by_role("button", name="Sweep").click()
    page.get_by_role("button", name="Add this size").click()
    expect(page.locator(".te-choice b")).to_have_text(["bytes", "byte-bpe-280"])

    page.get_by_label("Vocabulary size", exact=True).fill("300")
    page.keyboard.press("Enter")
    settle(page)
    press_train(page)
    expect(page.locator(".te-success")).to_be_visible()  # On the tab that was not open.


def test_training_can_be_stopped(visit, tmp_path):
    noise = random.Random(0).randbytes(8_000_000).hex("\n", 20)
    (tmp_path / "noise.txt").write_text(noise)
    page = visit("train", ("bytes",))
    use_path(page, tmp_path / "noise.txt")
    choose_kind(page, "unigram")
    press_train(page)
    page.get_by_test_id("stMain").get_by_role("button", name="Stop").click()
    expect(page.get_by_role("note")).to_contain_text("Training was stopped")
    expect(page.locator(".te-choice")).to_have_count(1)
    expect(page.get_by_test_id("stMain").get_by_role("button", name="Train")).to_be_enabled()


def test_a_full_selection_keeps_the_result_until_there_is_room(visit):
    demos = [name for name in BUILT_IN if name != "mock"]
    twelve = [
        *demos,
        *(f"tiktoken:{name}" for name in ("bytes", "mock")),
        *(f"sp:{name}" for name in ("bytes", "mock", "demo-unigram", "demo-canary")),
    ][:12]
    page = visit("train", twelve)
    expect(page.locator(".te-choice")).to_have_count(12)
    press_train(page)
    add = page.get_by_role("button", name="Add it to your tokenizers")
    expect(add).to_be_disabled()
    page.get_by_role("button", name="Remove demo-ctrl").click()
    add.click()
    expect(page.locator(".te-choice b").last).to_have_text("byte-bpe-1500")
