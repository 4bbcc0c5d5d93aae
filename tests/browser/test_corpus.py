import json
from itertools import combinations

import pytest
from playwright.sync_api import expect

from tests.browser.driver import click_chart, reload, settle


@pytest.fixture
def page(visit):
    page = visit("corpus", ("demo-byte-bpe", "demo-wordpiece", "mock"), height=2000)
    expect(page.locator(".te-info")).to_contain_text("fewer tokens than")
    settle(page)
    return page


def choose(page, source):
    page.get_by_test_id("stMain").get_by_text(source, exact=True).click()
    settle(page)


def test_the_sample_leads_from_a_cell_to_its_evidence_and_on_to_compare(page):
    expect(page.get_by_text("model-written demo")).to_be_visible()
    expect(page.locator(".te-warning")).to_contain_text("mock")
    cell = page.locator('path[aria-label*="tokenizer: demo-wordpiece; group: Greek"]')
    cell.click(position={"x": 5, "y": 5}, force=True)
    expect(page.get_by_role("combobox", name="Evidence for")).to_have_value("demo-wordpiece")
    settle(page)
    table = page.get_by_test_id("stDataFrame").last
    expect(table).to_contain_text("Greek")
    table.click(position={"x": 16, "y": 52})
    text = page.get_by_label("Text", exact=True)
    assert any("α" <= character <= "ω" for character in text.input_value())
    page.get_by_role("link", name="Corpus").click()
    expect(page.locator(".te-info")).to_contain_text("fewer tokens than")
    settle(page)
    assert page.url.endswith("/corpus")


def test_every_tab_draws(page):
    for tab, text in ("Lengths", "Context: 2,048"), ("Rank and frequency", "Times used"):
        page.get_by_role("tab", name=tab).click()
        expect(page.get_by_text(text)).to_be_visible()
    page.get_by_role("tab", name="All measures").click()
    expect(page.get_by_test_id("stMain")).to_contain_text("Characters per token")


def test_uploads_are_measured_priced_and_exported(page, tmp_path):
    for name, text in ("en.txt", "One\nTwo\n"), ("de.txt", "Eins\nZwei\n"):
        (tmp_path / name).write_text(text)
    choose(page, "Upload")
    page.get_by_test_id("stMain").locator("input[type=file]").set_input_files([*tmp_path.iterdir()])
    expect(page.get_by_text("multiple of those for en")).to_be_visible()
    page.get_by_label("Price of a million tokens").fill("1000000")
    page.keyboard.press("Enter")
    expect(page.get_by_test_id("stDataFrame").first).to_contain_text("Cost")
    settle(page)
    page.get_by_role("button", name="Export").click()
    with page.expect_download() as saved:
        page.get_by_test_id("stPopoverBody").get_by_role("button", name="JSON").click()
    rows = json.loads(saved.value.path().read_text())
    assert [(row["group"], row["bytes"]) for row in rows[:2]] == [("de", 8), ("en", 6)]
    assert rows[0]["cost"] == rows[0]["tokens"]


def test_a_path_can_be_wrong_and_a_long_run_can_be_stopped(visit, tmp_path):
    page = visit("corpus", ("demo-ctrl",))
    (path := tmp_path / "long.txt").write_text("".join(f"w{n}\n" for n in range(3_000_000)))
    choose(page, "Path")
    box = page.get_by_role("textbox", name="Path")
    box.fill(str(tmp_path / "absent"))
    box.press("Enter")
    expect(page.locator(".te-error")).to_contain_text("There is no file or folder")
    box.fill(str(path))
    box.press("Enter")
    expect(page.get_by_text("Measuring")).to_be_visible()
    page.get_by_test_id("stMain").get_by_role("button", name="Stop").click()
    expect(page.locator(".te-info")).to_contain_text("was stopped")


def test_a_chat_file_offers_its_fields_and_goes_on_to_train(page, tmp_path):
    turns = [{"role": "user", "content": f"Question number {n}?"} for n in range(30)]
    (path := tmp_path / "chat.jsonl").write_text(json.dumps({"id": 1, "messages": turns}))
    choose(page, "Upload")
    page.get_by_test_id("stMain").locator("input[type=file]").set_input_files(path)
    expect(page.get_by_role("button", name="messages[].")).to_have_text(
        ["messages[].content", "messages[].role"]
    )
    page.get_by_role("button", name="messages[].content").click()
    expect(page.get_by_text("A document is a value of 'messages[].content'")).to_be_visible()

    page.get_by_role("link", name="Train").click()
    settle(page)
    page.get_by_role("button", name="Use your text from Corpus").click()
    expect(page.get_by_text("chat.jsonl", exact=True)).to_be_visible()
    settle(page)
    page.get_by_role("button", name="Train").click()
    expect(page.locator(".te-success")).to_contain_text("Trained byte-bpe on 27 documents")
    settle(page)
    page.get_by_role("button", name="Python").click()
    expect(page.get_by_test_id("stCode")).to_contain_text("field='messages[].content'")
    expect(page.get_by_test_id("stCode")).not_to_contain_text(".zip")


def test_a_cell_of_boundaries_leads_to_its_worst_words(page):
    page.get_by_role("tab", name="Boundaries").click()
    click_chart(page, page.locator('path[aria-label*="tokenizer: demo-wordpiece; group: Turkish"]'))
    expect(page.get_by_role("combobox", name="Worst cases for")).to_have_value("demo-wordpiece")
    expect(page.locator(".te-cuts")).to_be_in_viewport()
    expect(page.locator(".te-cuts .te-missed").first).to_be_attached()
    expect(page.locator(".te-cuts")).not_to_contain_text("German")
    reload(page)
    expect(page.get_by_role("combobox", name="Worst cases for")).to_have_value("demo-wordpiece")


def test_a_change_opens_by_group(page):
    page.get_by_role("tab", name="Robustness").click()
    click_chart(page, page.locator('path[aria-label*="demo-byte-bpe; change: Upper case"]'))
    expect(page.locator('path[aria-label*="demo-byte-bpe; group: Greek"]')).to_be_visible()


def test_on_a_phone_no_labels_overlap_and_a_cell_scrolls_to_its_evidence(visit):
    names = ("demo-byte-bpe", "demo-wordpiece", "demo-sentencepiece-bpe", "demo-unigram", "bytes")
    page = visit("corpus", names, width=390, height=700)
    cell = page.locator('path[aria-label*="tokenizer: bytes; group: English"]')
    cell.hover(force=True)
    settle(page)
    for chart in page.get_by_test_id("stVegaLiteChart").all():
        boxes = chart.locator("text").evaluate_all(
            """texts => texts.filter(text => getComputedStyle(text).opacity > 0 && text.textContent)
                .map(text => text.getBoundingClientRect().toJSON())"""
        )
        assert len(boxes) > len(names) and max(box["right"] for box in boxes) <= 390
        for a, b in combinations(boxes, 2):
            across = min(a["right"], b["right"]) - max(a["left"], b["left"])
            down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
            assert min(across, down) < 3
    click_chart(page, cell)
    expect(page.get_by_role("heading", name="Evidence")).to_be_in_viewport()
