"""What the Audit page needs a browser for: charts, and news that comes without a click."""

from itertools import pairwise

import pytest
from playwright.sync_api import expect

import explorer
from tests.analysis import weights
from tests.browser.driver import add_tokenizer, click_chart, settle


def audited(page):
    expect(page.locator("svg text", has_text="Round trip")).to_be_visible()
    expect(page.locator('path[aria-label*="to come"]')).to_have_count(0)
    settle(page)
    return page


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()
    settle(page)


def test_the_grid_fills_by_itself_and_an_example_opens_in_compare(visit):
    page = audited(visit("audit", ["bytes", "demo-ctrl", "demo-canary"]))
    expect(page.get_by_text(explorer.audit("demo-ctrl").summary)).to_be_visible()
    page.get_by_text("Evidence").first.click()
    expect(page.locator(".tv")).to_contain_text("1 character dropped")
    page.get_by_role("button", name="Open in Compare").first.click()
    expect(page.get_by_label("Text", exact=True)).to_have_value("a \na")


def test_the_grids_headings_do_not_overlap_on_a_phone(visit):
    names = ["demo-byte-bpe", "demo-wordpiece", "demo-unigram", "demo-tiktoken"]
    page = audited(visit("audit", names, width=390))
    headings = page.locator('[aria-label^="X-axis"] .role-axis-label text')
    expect(headings).to_have_count(len(names))
    boxes = [heading.bounding_box() for heading in headings.all()]
    assert all(a["x"] + a["width"] <= b["x"] for a, b in pairwise(boxes))
    assert len(set(headings.all_text_contents())) == len(names)


@pytest.mark.hub
def test_a_cell_chooses_its_tokenizer_whose_check_may_have_two_findings(visit):
    names = ["demo-ctrl", "sentence-transformers/all-MiniLM-L6-v2"]
    page = audited(visit("audit", names, height=2400))
    for _ in range(2):
        click_chart(page, page.locator('path[aria-label*="tokenizer: all-MiniLM"]').last)
        expect(page.get_by_text("The file stores")).to_have_count(2)
        page.get_by_role("combobox", name="Findings for", exact=True).click()
        page.get_by_role("option", name="demo-ctrl", exact=True).click()
        expect(page.get_by_text("The file stores")).to_have_count(0)
        settle(page)


def test_a_click_on_the_grid_scrolls_to_the_findings(visit):
    page = audited(visit("audit", ["demo-ctrl", "demo-wordpiece"], height=600))
    click_chart(page, page.locator('path[aria-label*="tokenizer: demo-wordpiece"]').last)
    expect(page.get_by_text("demo-wordpiece: 0 errors")).to_be_in_viewport(ratio=1)


@pytest.mark.hub
def test_an_example_brings_its_tokenizers(visit):
    page = visit("audit", ["bytes"])
    open_tab(page, "Diff")
    expect(page.locator(".tv-tokens")).to_have_count(2)
    page.get_by_text("SmolLM2: file and transformers").click()
    expect(page.locator(".te-warning")).to_contain_text("transformers:HuggingFaceTB")


def test_scores_are_drawn(visit, tmp_path):
    page = visit("audit", ["bytes"])
    open_tab(page, "Under-trained")
    add_tokenizer(page, str(weights.write_model(tmp_path, {weights.INPUT: weights.pushed()})))
    page.get_by_role("button", name="Score the tokens").click()
    expect(page.locator('path[aria-label*="piece: "]')).to_have_count(len(weights.RARE))
    expect(page.locator("svg text", has_text="left of the dashed line")).to_be_visible()
