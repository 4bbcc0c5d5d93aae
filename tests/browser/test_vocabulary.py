"""The Vocabulary page, in Chromium."""

import json

import pytest
from playwright.sync_api import expect

from explorer.analysis.overlapping import Overlap
from explorer.analysis.vocabulary_statistics import breakdown
from explorer.analysis.vocabulary_table import entries
from explorer.loading.catalogue import BUILT_IN
from tests.browser.driver import click_chart, open_tab, still

DEMOS = ("demo-byte-bpe", "demo-wordpiece", "demo-ctrl")


def expect_listed(page, count):
    expect(page.locator(".te-plain").last).to_contain_text(f"{count:,} token")


def click_mark(page, *described):
    """Vega labels each mark with its tooltip's fields."""
    labelled = "".join(f'[aria-label*="{part}"]' for part in described)
    click_chart(page, page.locator(f".mark-rect path{labelled}").last)
    expect(page.get_by_test_id("stDataFrame").last).to_be_in_viewport(ratio=0.5)


def test_clicking_a_bar_lists_its_tokens(visit):
    page = visit("vocabulary", DEMOS, height=800)
    expect(page.locator("table[role=grid]").first).to_contain_text("WordPiece")
    for view, by, group in [("Scripts", "script", "Greek"), ("Lengths", "length", "4")]:
        page.get_by_role("radio", name=view, exact=True).click()
        click_mark(page, DEMOS[1], f"{by}: {group};")
        expect_listed(page, breakdown(DEMOS[1], by).set_index("group")["tokens"][group])
    page.get_by_role("radio", name="Scripts by id").click()
    click_mark(page, DEMOS[0], "Partial UTF-8", "ids: 0 to")
    frame = entries(DEMOS[0])
    expect_listed(page, (frame["script"][: -(-len(frame) // 10)] == "Partial UTF-8").sum())


@pytest.mark.hub
def test_the_whole_of_a_large_vocabulary_is_searched_and_exported(visit):
    name = "FacebookAI/xlm-roberta-base"
    page = visit("vocabulary", [name])
    open_tab(page, "Browse")
    expect_listed(page, 250_002)
    box = page.get_by_role("textbox", name="Search")
    box.fill("<mask>")
    expect(page.locator("table[role=grid]").last).to_contain_text("250001")
    page.get_by_role("radio", name="Pattern").click()
    box.fill("(")
    expect(page.get_by_role("alert")).to_contain_text("pattern cannot be used")
    box.fill(r"^ \w{12}$")
    page.get_by_role("combobox", name="Script").fill("Greek")
    page.get_by_role("option", name="Greek").click()
    page.keyboard.press("Escape")
    expected = entries(name).query("script == 'Greek' and length == 12 and `class` == 'Word start'")
    expect_listed(page, len(expected))
    with page.expect_download() as saved:
        page.get_by_role("button", name="JSON").last.click()
    assert [row["id"] for row in json.loads(saved.value.path().read_bytes())] == [*expected["id"]]


def test_clicking_an_overlap_lists_its_tokens(visit):
    page = visit("vocabulary", DEMOS, height=800)
    overlap = Overlap(DEMOS)
    open_tab(page, "Overlap")
    expect(page.locator(".te-info")).to_contain_text(
        "Word ends, not starts, are marked in demo-ctrl"
    )
    expect_listed(page, overlap.to_frame()["shared"][0])
    click_mark(page, f"of: {DEMOS[1]}", f"in: {DEMOS[2]}")
    expect_listed(page, overlap.to_frame()["shared"][2])
    click_mark(page, f"in exactly: {DEMOS[2]};")
    expect_listed(page, len(overlap.tokens(DEMOS[2:], DEMOS[:2])))


OVERLAPPING = """(texts) => {
  const boxes = texts.map((text) => [text.textContent, text.getBoundingClientRect()]);
  const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
  return boxes.flatMap(([one, a], i) =>
    boxes.slice(0, i).filter(([, b]) => meet(a, b)).map(([two]) => [one, two]));
}"""


@pytest.mark.parametrize("count", [4, 8])
def test_no_figure_covers_another_or_a_bar_on_a_phone(visit, count):
    page = visit("vocabulary", [name for name in BUILT_IN if "demo" in name][-count:], width=390)
    for tab in ("Make-up", "Overlap"):
        open_tab(page, tab)
        for chart in page.get_by_test_id("stVegaLiteChart").all():
            still(chart.locator("svg.marks"))
            marks = ".mark-text.role-mark text"
            if (tab, count) == ("Make-up", 4):
                marks += ", .layer_0_marks path"
            figures = chart.locator(marks).filter(has_not_text="demo")
            assert figures.count() > 8
            assert figures.evaluate_all(OVERLAPPING) == []
