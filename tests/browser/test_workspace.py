"""What a tab keeps through reloads, Back, a cut connection and a new server."""

import random
import shutil
from urllib.parse import urlsplit

import psutil
from playwright.sync_api import expect

from explorer.views.links import pack
from tests.browser import driver
from tests.browser.driver import add_tokenizer, close_popover, go_to, opened, reload, settle
from tests.data import GOLDEN

BOTH = ["demo-byte-bpe", "demo-wordpiece"]


def box(page):
    return page.get_by_label("Text", exact=True)


def names(page):
    return page.locator(".tv-name")


def test_a_reload_keeps_everything_and_the_address_shows_none_of_it(visit, tmp_path):
    page = visit()
    own = shutil.copy(GOLDEN / "lingua/tiny.tiktoken", tmp_path / "private.tiktoken")
    driver.upload_tokenizer(page, own)
    page.get_by_role("tab", name="Id table").click()
    settle(page)
    page.get_by_role("button", name="Pieces", exact=True).first.click()
    settle(page)
    driver.type_text(page, "one\nsecret", wait=False)
    reload(page)
    expect(box(page)).to_have_value("one\nsecret")
    expect(names(page)).to_have_text([*BOTH, "private.tiktoken"])
    expect(page.get_by_role("tab", name="Id table")).to_have_attribute("aria-selected", "true")
    expect(page.locator(".tv-modes [aria-pressed=true]")).to_have_text("Pieces")
    assert urlsplit(page.url)[2:] == ("/", "", "")

    other = page.context.new_page()  # The same browser, with the same cookies.
    other.goto(f"{page.url}?t=bytes")
    expect(names(other)).to_have_text(["bytes"])
    expect(box(other)).not_to_have_value("one\nsecret")

    opened(page, "Start afresh").get_by_role("button", name="Forget them").click()
    expect(box(page)).not_to_have_value("one\nsecret")
    expect(page.get_by_test_id("stSidebar")).not_to_contain_text("private.tiktoken")


def test_back_and_forward_never_bring_a_link_in_again(visit):
    page = visit()
    add_tokenizer(page, "bytes")
    driver.type_text(page, "mine")
    go_to(page, "Vocabulary")
    page.go_back()
    expect(names(page)).to_have_text([*BOTH, "bytes"])
    assert "?" not in page.url
    page.go_back()
    assert page.url == "about:blank"
    page.go_forward()
    expect(names(page)).to_have_text([*BOTH, "bytes"])
    expect(box(page)).to_have_value("mine")


def test_what_is_typed_while_the_server_is_away_is_sent_to_the_next(visit):
    port = driver.free_port()
    with driver.served(port=port) as url:
        page = visit(tokenizers=("bytes",), at=url)
        opened(page, "Special tokens").get_by_text("Add BOS").click()
        close_popover(page)
        add_tokenizer(page, "demo-unigram")
    driver.type_text(page, "typed alone", wait=False)
    expect(page.locator(".tv-size")).to_contain_text("out of date")
    page.get_by_role("button", name="Ids", exact=True).first.click(force=True)
    expect(page.locator(".tv-size")).to_contain_text("out of date")
    with driver.served(port=port):
        for _ in range(2):
            expect(page.locator(".tv-figures b").first).to_have_text("12")
            expect(box(page)).to_have_value("typed alone")
            expect(names(page)).to_have_text(["bytes", "demo-unigram"])
            expect(page.locator(".tv-size")).to_have_text("11 characters")
            reload(page)


def test_what_is_typed_offline_is_sent_on_reconnecting(visit):
    page = visit(tokenizers=("bytes",))
    page.context.set_offline(True)
    driver.type_text(page, "offline", wait=False)
    expect(page.locator(".tv-size")).to_contain_text("out of date")
    page.context.set_offline(False)
    expect(page.locator(".tv-figures b")).to_have_text("7")
    expect(page.locator(".tv-size")).to_have_text("7 characters")


def test_a_closed_popover_does_not_send_its_old_value_back(visit):
    page = visit("canary", ("demo-canary",))
    prefix = opened(page, "More").get_by_role("textbox", name="prefix")
    prefix.fill("Zebra")
    prefix.press("Enter")
    prompt = page.locator(".st-key-canary-prompt")
    expect(prompt).to_contain_text("prefix")
    close_popover(page)
    page.get_by_role("radio", name="Translate").click()
    expect(prompt).not_to_contain_text("Z")
    page.get_by_test_id("stCheckbox").filter(has_text="timestamp").click()
    expect(prompt).to_contain_text("<|timestamp|>")
    expect(prompt).not_to_contain_text("Z")
    expect(opened(page, "More").get_by_role("textbox", name="prefix")).to_have_value("")
    close_popover(page)
    opened(page, "Undo").get_by_role("button", name="Bring back").click()
    expect(prompt).to_contain_text("Z")


def test_a_shared_server_ends_a_closed_tabs_training_with_no_other_visitor(visit, tmp_path):
    source = (driver.ROOT / "app.py").read_text()
    script = tmp_path / "hasty.py"
    script.write_text(f"from explorer import limits\n\nlimits.CLOSED_TAB_SECONDS = 5\n{source}")
    (tmp_path / "noise.txt").write_text(random.Random(0).randbytes(20_000_000).hex("\n", 20))
    hosts = ("--server.allowedHosts=127.0.0.1", "--server.allowedHosts=team.example")
    env = {"EXPLORER_ROOT": str(tmp_path), "PYTHONPATH": str(driver.ROOT)}
    with driver.served(str(script), *hosts, env=env) as url:
        [server] = [each for each in psutil.Process().children() if str(script) in each.cmdline()]
        values = {"train.source": "Path", "train.kind": "unigram", "train.hold_out": False}
        page = visit(f"train?t=bytes&s={pack({}, values)}", (), at=url)
        page.get_by_placeholder("A file or folder").fill("noise.txt")
        page.keyboard.press("Enter")
        settle(page)
        page.get_by_test_id("stMain").get_by_role("button", name="Train").click()
        expect(page.get_by_text("MB read")).to_be_visible()
        [worker] = server.children()
        page.goto("about:blank")
        worker.wait(20)  # It would train for minutes.
