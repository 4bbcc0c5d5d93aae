"""Links, the Python button, and what visitors to one server can and cannot see."""

import shutil

import pytest
from playwright.sync_api import expect

import explorer
from explorer.ui.app import PAGES
from explorer.views.links import pack
from tests.browser.driver import add_tokenizer, served, settle, type_text, upload_tokenizer
from tests.data import GOLDEN

RANKS = GOLDEN / "lingua/tiny.tiktoken"
ALL_PAGES = list(PAGES)


def opened(page, button):
    page.get_by_role("button", name=button).first.click()
    return page.get_by_test_id("stPopoverBody")


def go_to(page, name):
    page.get_by_test_id("stTopNavLink").filter(has_text=PAGES[name][0]).locator(
        "visible=true"
    ).click()
    expect(page.get_by_role("heading", level=2)).to_contain_text(PAGES[name][0])
    settle(page)


def test_a_link_restores_the_page_and_says_what_it_leaves_out(visit, url):
    page, text = visit(), "a & b=c 🦉\n$x$"
    add_tokenizer(page, str(RANKS))
    type_text(page, text)
    opened(page, "Special tokens").get_by_text("own frame").click()
    page.keyboard.press("Escape")
    settle(page)
    assert "?" not in page.url

    panel = opened(page, "Share")
    expect(panel).to_contain_text(f"left out: {RANKS}")
    link = panel.locator("code").text_content()
    assert "tiktoken" not in link
    other = visit(link.removeprefix(url).lstrip("/"), tokenizers=())
    expect(other.locator(".tv-name")).to_have_text(["demo-byte-bpe", "demo-wordpiece"])
    expect(other.get_by_label("Text", exact=True)).to_have_value(text)
    expect(other.locator(".tv-tokens .inserted")).to_have_count(2)
    assert "?" not in other.url

    page.keyboard.press("Escape")
    type_text(page, " ".join(str(number**3) for number in range(3000)))
    expect(opened(page, "Share")).to_contain_text("too long for a link")


@pytest.mark.parametrize("path", [str(RANKS), f"tiktoken:{RANKS}", "./tests/data/golden/ctrl"])
def test_a_link_never_opens_a_path(visit, path):
    page = visit(tokenizers=(path, "bytes"))
    expect(page.get_by_role("alert")).to_contain_text("No tokenizer")
    expect(page.locator(".tv-name")).to_have_text(["bytes"])


def test_a_damaged_link_is_called_that_and_wrong_values_are_ignored(visit):
    expect(visit("?t=bytes&s=eNqr", tokenizers=()).get_by_role("alert")).to_contain_text("damaged")
    values = {"compare.text": 5, "compare.bos": "yes", "compare.aligned": "nonsense"}
    page = visit(f"?t=bytes&s={pack({}, values)}", tokenizers=())
    expect(page.locator(".tv-tokens")).to_contain_text("Tokenizers")


def test_text_and_uploads_outlast_a_page_change_and_stay_in_their_tab(visit, tmp_path):
    mine, theirs = visit(), visit()
    upload_tokenizer(mine, shutil.copy(RANKS, tmp_path / "private.tiktoken"))
    type_text(mine, "one\ntwo\nsecret")
    for page in (mine, theirs):
        go_to(page, ALL_PAGES[1])
        go_to(page, "compare")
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


@pytest.mark.parametrize("name", ALL_PAGES)
def test_each_pages_python_runs(visit, name, tmp_path, monkeypatch):
    page = visit("" if name == "compare" else name, ("demo-byte-bpe", "demo-canary"))
    code = opened(page, "Python").locator("code").text_content()
    monkeypatch.chdir(tmp_path)
    made = {}
    exec(code, made)
    assert [tokenizer.name for tokenizer in made["tokenizers"]] == ["demo-byte-bpe", "demo-canary"]
    assert "explorer." in code.partition("\n]\n")[2] or "tokenizers" in code.partition("\n]\n")[2]


def test_the_python_leaves_out_a_tokenizer_that_refuses_the_text(visit):
    made = {}
    exec(opened(visit(tokenizers=("mock", "bytes")), "Python").locator("code").text_content(), made)
    assert [tokenizer.name for tokenizer in made["tokenizers"]] == ["bytes"]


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
