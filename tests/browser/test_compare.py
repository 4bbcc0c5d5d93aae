"""The Compare page, in Chromium."""

import json

import pytest
from playwright.sync_api import expect

import explorer
from tests.browser.driver import settle, type_text
from tests.data import HARD

DEMOS = ("demo-byte-bpe", "demo-wordpiece")


def shown(page, panel=0):
    return page.locator(".tv-tokens").nth(panel).text_content()


def counts(page):
    return page.locator(".tv-figures b")


def copied_ids(page, panel=0):
    page.locator(".tv-foot button").nth(panel).click()
    return json.loads(page.evaluate("navigator.clipboard.readText()"))


def test_tokens_follow_typing(visit):
    page = visit()
    type_text(page, "")
    text = "The old bridge,\nand c r"  # Streamlit has shortcuts on the last two letters.
    page.get_by_label("Text", exact=True).press_sequentially(text)
    expect(page.locator(".tv-tokens").first).to_have_text(text)
    expect(counts(page)).to_have_text([str(len(explorer.load(d).encode(text))) for d in DEMOS])
    assert copied_ids(page, 1) == explorer.load(DEMOS[1]).encode(text)

    page.get_by_role("tab", name="Id table").click()
    expect(page.get_by_test_id("stCode")).to_have_text(str(explorer.load(DEMOS[0]).encode(text)))
    type_text(page, "river")
    expect(page.get_by_test_id("stCode")).to_have_text(str(explorer.load(DEMOS[0]).encode("river")))


def test_no_character_is_hidden_doubled_or_read_as_markup(visit):
    page = visit(tokenizers=(*DEMOS, "demo-unigram", "demo-ctrl"))
    kinds = ("markdown-mangles", "table-cell-is-markdown", "whitespace-altered", "html-not-escaped")
    texts = [case["text"] for case in HARD.values() if case["kind"] in kinds]
    for text in [*texts, "go 🦉! ½ e\u0301 <img src=x onerror=alert(1)>\u200b\t雪"]:
        type_text(page, "")
        type_text(page, text)
        assert [shown(page, panel) for panel in range(4)] == [text] * 4


def test_hover_and_keyboard_light_the_same_text_everywhere(visit):
    page = visit(tokenizers=("demo-wordpiece", "bytes"))
    type_text(page, "🦉 the river")
    word = explorer.load("demo-wordpiece").encode("the")[0]
    page.locator(".tv-tokens").first.get_by_text("the", exact=True).hover()
    expect(page.locator(".tv-tip td")).to_have_text(
        [str(word), "the", "20 74 68 65", "2–5", "text"]
    )
    expect(page.locator(".tv-tokens .lit")).to_have_text(["the", "t", "h", "e"])
    expect(page.locator(".tv-ids .lit")).to_have_text([str(word), "116", "104", "101"])

    page.mouse.move(0, 0)
    page.locator(".tv-tokens").nth(1).press("Home")
    expect(page.locator(".tv-tip tr")).to_have_count(5)
    expect(page.locator(".tv-tokens .lit")).to_have_text(["🦉", "🦉"])


def test_the_keyboard_leads_from_the_box_through_the_tokens_and_out(visit):
    page = visit(tokenizers=("bytes",))
    page.get_by_label("Text", exact=True).focus()
    for _ in range(8):  # Three views and four switches come first.
        page.keyboard.press("Tab")
    expect(page.locator(".tv-tokens")).to_be_focused()
    expect(page.locator(".tv-tokens .lit")).to_have_text("T")
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    expect(page.locator(".tv :focus")).to_have_count(0)


def test_each_fate_of_text_has_its_own_look(visit):
    page = visit(tokenizers=("demo-wordpiece", "bytes"))
    type_text(page, "🦉 \u200b [SEP]")
    page.get_by_role("button", name="Special tokens").click()
    page.get_by_text("own frame").click()
    expect(page.locator(".tv-tokens .inserted")).to_have_count(2)
    looks = {
        page.locator(f".tv-tokens .{role}").first.evaluate(
            "e => ['background', 'boxShadow', 'outline', 'textDecoration']"
            ".map(p => getComputedStyle(e)[p].replace(/(rgba?|color)\\(.*?\\)/g, '')).join()"
        )
        for role in ("token", "shared", "unknown", "dropped", "inserted", "special")
    }
    assert len(looks) == 6
    page.get_by_text("names as text").click()
    expect(page.locator(".tv-tokens .special")).to_have_count(0)


def test_pieces_ids_and_disagreements(visit):
    page = visit()
    type_text(page, "the the\nthe")
    page.get_by_label("Disagreements", exact=True).check()
    assert "\n" in "".join(
        page.locator(".tv-tokens").first.locator(".disputed").all_text_contents()
    )
    assert " the" in page.locator(".tv-tokens .t:not(.disputed)").all_text_contents()
    cut = explorer.load(DEMOS[0]).tokenize("the the\nthe")
    for mode, expected in (("Pieces", cut.pieces), ("Ids", list(map(str, cut.ids)))):
        page.locator(".tv-modes").get_by_text(mode).click()
        expect(page.locator(".tv-tokens").first.locator(".chip")).to_have_text(expected)


def test_right_to_left_text_reads_in_order_and_controls_do_not_leak(visit):
    page = visit(tokenizers=("bytes",))

    def lefts(case_id):
        type_text(page, HARD[case_id]["text"])
        return [token.bounding_box()["x"] for token in page.locator(".tv-tokens .t").all()]

    hebrew, overridden = lefts("rtl-order-1"), lefts("bidi-control-leaks-1")
    assert hebrew == sorted(hebrew, reverse=True)
    assert overridden == sorted(overridden)


def test_uploads_pastes_and_escapes_keep_their_bytes(visit, tmp_path):
    page = visit(tokenizers=("bytes",))
    box, data = page.get_by_label("Text", exact=True), b"\xef\xbb\xbfone\r\ntwo\r\\n\x00"
    (tmp_path / "a.txt").write_bytes(data)
    page.get_by_role("button", name="File").click()
    uploader = page.get_by_test_id("stPopoverBody").locator("input[type=file]")
    uploader.set_input_files(tmp_path / "a.txt")
    expect(box).to_have_value("\\ufeffone\\r\ntwo\\r\\\\n\\0")
    (tmp_path / "b.txt").write_bytes("caf\xe9".encode("latin-1"))
    uploader.set_input_files(tmp_path / "b.txt")
    expect(page.get_by_role("alert")).to_contain_text("b.txt is not UTF-8")
    page.keyboard.press("Escape")
    assert bytes(copied_ids(page)) == data

    box.fill(r"a\u200b\ud83e")
    expect(page.locator(".tv-notes")).to_contain_text("U+FFFD")
    assert bytes(copied_ids(page)).decode() == "a\u200b\ufffd"

    type_text(page, "")
    page.get_by_label("Escapes").uncheck()
    page.evaluate("navigator.clipboard.writeText('x\\r\\ny')")
    box.press("ControlOrMeta+v")
    expect(counts(page)).to_have_text("4")

    code = r'print("a\nb") C:\temp\new'
    page.evaluate("(text) => navigator.clipboard.writeText(text)", code)
    box.press("ControlOrMeta+v")
    expect(counts(page)).to_have_text("29")
    box.press("ControlOrMeta+a")
    box.press("ControlOrMeta+v")
    expect(counts(page)).to_have_text("25")
    expect(box).to_have_value(code)
    expect(page.get_by_label("Escapes")).not_to_be_checked()


def test_pasted_ids_are_decoded(visit):
    page = visit(tokenizers=("bytes",))
    page.get_by_role("button", name="Decode").click()
    page.get_by_label("Ids to decode").fill("tensor([72, 105])")
    page.get_by_role("button", name="Decode into the box").click()
    expect(page.get_by_label("Text", exact=True)).to_have_value("Hi")


def test_a_long_text_draws_only_what_is_in_sight(visit):
    page = visit(tokenizers=("demo-byte-bpe", "bytes"))
    type_text(page, "".join(f"line {number}\n" for number in range(20_000)))
    settle(page)
    expect(page.locator(".tv-foot button").first).to_be_enabled()  # All tokens have arrived.
    assert page.locator(".t").count() < 3000
    expect(page.locator(".tv-tokens").first.locator(".t").last).to_be_in_viewport()
    assert len(copied_ids(page, 1)) == 208_890
    first = page.locator(".tv-tokens").first
    first.evaluate("e => e.scrollTop = 0")
    expect(first).to_contain_text("line 0\n")
    first.evaluate("e => e.scrollTop = e.scrollHeight")
    expect(first).to_contain_text("line 19999")
    first.evaluate("e => e.scrollTop = e.scrollHeight / 2")
    expect(first).not_to_contain_text("line 19999")
    first.hover()
    first.press("ArrowRight")
    expect(page.locator(".tv-tokens").nth(1).locator(".lit").first).to_be_in_viewport()


def test_one_tokenizers_failure_spares_the_others(visit):
    page = visit(tokenizers=("mock", "bytes"))
    type_text(page, "owl")
    expect(page.locator(".tv-notes").first).to_contain_text("'owl' is not an id")
    expect(counts(page).last).to_have_text("3")


@pytest.mark.hub
def test_it_opens_on_four_real_tokenizers(visit):
    page = visit(tokenizers=())
    labels = ["gpt2", "SmolLM2-135M-Instruct", "xlm-roberta-base", "bert-base-multilingual-cased"]
    expect(page.locator(".tv-name")).to_have_text(labels)
    type_text(page, "go 🦉!")
    assert copied_ids(page) == HARD["split-character-1"]["right_result"]["ids"]
