"""Links, and what visitors to one server can and cannot see."""

import shutil

import pytest
from playwright.sync_api import expect

import explorer
from tests.browser.driver import (
    add_tokenizer,
    close_popover,
    go_to,
    opened,
    served,
    settle,
    type_text,
    upload_tokenizer,
)
from tests.data import GOLDEN

RANKS = GOLDEN / "lingua/tiny.tiktoken"


def test_a_link_restores_the_page_and_says_what_it_leaves_out(visit, url):
    page, text = visit(), "a & b=c 🦉\n$x$"
    add_tokenizer(page, str(RANKS))
    type_text(page, text)
    opened(page, "Special tokens").get_by_text("own frame").click()
    close_popover(page)
    page.get_by_label("Disagreements", exact=True).check()
    settle(page)
    page.locator(".tv-modes").get_by_text("Pieces").click()
    settle(page)
    page.locator(".tv-tokens").first.locator(".t").nth(1).click()
    why = page.locator(".te-why-title").inner_text()
    assert "?" not in page.url

    panel = opened(page, "Share")
    expect(panel).to_contain_text(f"left out: {RANKS}")
    link = panel.locator("code").text_content()
    assert "tiktoken" not in link
    other = visit(link.removeprefix(url).lstrip("/"), tokenizers=())
    expect(other.locator(".tv-name")).to_have_text(["demo-byte-bpe", "demo-wordpiece"])
    expect(other.get_by_label("Text", exact=True)).to_have_value(text)
    expect(other.locator(".tv-tokens .inserted")).to_have_count(2)
    expect(other.locator(".tv-modes [aria-pressed=true]")).to_have_text("Pieces")
    expect(other.get_by_label("Disagreements", exact=True)).to_be_checked()
    expect(other.locator(".te-why-title")).to_have_text(why, use_inner_text=True)
    assert "?" not in other.url


def test_text_and_uploads_outlast_a_page_change_and_stay_in_their_tab(visit, tmp_path):
    mine, theirs = visit(), visit()
    upload_tokenizer(mine, shutil.copy(RANKS, tmp_path / "private.tiktoken"))
    type_text(mine, "one\ntwo\nsecret")
    for page in (mine, theirs):
        go_to(page, "Vocabulary")
        go_to(page, "Compare")
    expect(mine.get_by_label("Text", exact=True)).to_have_value("one\ntwo\nsecret")
    expect(mine.locator(".tv-name").last).to_have_text("private.tiktoken")
    expect(theirs.locator(".tv-name")).to_have_count(2)
    expect(theirs.locator(".tv-tokens").first).not_to_contain_text("secret")
    add_tokenizer(theirs, "private.tiktoken")
    expect(theirs.get_by_role("alert")).to_contain_text("No tokenizer")


def test_eight_visitors_at_once_get_their_own_counts(visit):
    pages = [visit(tokenizers=("demo-byte-bpe",)) for _ in range(8)]
    texts = [f"visitor {number} <|endoftext|> " * (500 + number) for number in range(8)]
    for page, text in zip(pages, texts, strict=True):
        type_text(page, text, wait=False)
    for page, text in zip(pages, texts, strict=True):
        count = len(explorer.load("demo-byte-bpe").encode(text))
        expect(page.locator(".tv-figures b")).to_have_text(f"{count:,}")


@pytest.mark.parametrize("root", ["", str(GOLDEN / "lingua")])
def test_a_shared_server_opens_paths_only_under_its_root(visit, root):
    hosts = ("--server.allowedHosts=127.0.0.1", "--server.allowedHosts=team.example")
    with served("app.py", *hosts, env={"EXPLORER_ROOT": root}) as url:
        page = visit(tokenizers=("bytes",), at=url)
        for outside in (str(GOLDEN / "ctrl"), "../ctrl"):
            add_tokenizer(page, outside)
            expect(page.get_by_role("alert")).to_contain_text(
                "outside" if root else "no local paths"
            )
        add_tokenizer(page, "tiny.tiktoken")
        expect(page.locator(".tv-name")).to_have_count(2 if root else 1)


def test_only_its_own_tab_can_ask_for_a_text(visit, url):
    page = visit(tokenizers=("bytes",))
    with page.expect_request("**/tokens") as edit:
        type_text(page, "secret")
    key = edit.value.headers["x-draft"]

    def post(key, body):
        return page.request.post(f"{url}/tokens", headers={"X-Draft": key}, data=body)

    assert b"secret" in post(key, "{}").body()
    assert [post(wrong, "{}").status for wrong in ("", key[:-1])] == [404, 404]
    bad = ["[", "[]", '{"revision": 0, "text": 5, "caret": 0}', " " * 15_000_000]
    assert [post(key, body.encode()).status for body in bad] == [400] * 4


def test_typing_works_under_a_base_path(visit):
    with served("app.py", "--server.baseUrlPath=team/tools", base="/team/tools") as url:
        page = visit(tokenizers=("bytes",), at=url)
        type_text(page, "owl")
        page.goto(url)  # Without the last slash.
        page.locator(".tv-panel").first.wait_for()
        type_text(page, "owls")
