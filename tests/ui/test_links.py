"""What a link carries, and what it cannot."""

import json
import threading
from pathlib import Path
from urllib.parse import parse_qs

import pytest

from explorer.ui.compare.text import EXAMPLES
from explorer.ui.session import choice
from explorer.views.links import pack, unpack
from tests.data import GOLDEN

RANKS = GOLDEN / "lingua/tiny.tiktoken"
# Copied from the Share button of that commit's app, in Chromium.
RELEASED = json.loads(Path(__file__).with_name("links_of_dc51341.json").read_text())
SHOWN = {
    "compare": ("Id table", {"Add the tokenizer's own frame": True, "Tokenizer": "demo-wordpiece"}),
    "vocabulary": ("Browse", {"Script": ["Greek"], "Sort": "Longest"}),
    "special_tokens": (
        "Chat template",
        {"Message 1": "Name an owl.", "Prompt of": "demo-wordpiece"},
    ),
    "canary": ("Copy", {"target_lang": "de", "text (the answer)": "Guten Morgen."}),
    "corpus": ("Lengths", {"Group": "Greek", "Context length, in tokens": 64}),
    "audit": ("Diff", {"Compare by": "pieces", "B": "demo-byte-bpe"}),
    "train": ("Result", {"Kind": "wordpiece", "Vocabulary size": 1800}),
}


@pytest.mark.parametrize("page", RELEASED)
def test_a_link_of_the_first_release_opens_whole(server, page):
    tab = server.open(page, link=RELEASED[page]).finish()
    name, controls = SHOWN[page]
    assert (tab.open_tab_name, {label: tab.value(label) for label in controls}) == (name, controls)
    assert (tab.errors, tab.chosen[-1]) == (
        [],
        "demo-canary" if page == "canary" else "demo-wordpiece",
    )
    assert page != "compare" or tab.typed == "a & b=c 🦉\n$x$"


def test_a_link_says_what_it_leaves_out_and_holds_one_page(server):
    tab = server.open("vocabulary").open_tab("Look up a word").set("Word", "unshared").go("compare")
    tab.add_tokenizer(RANKS).type("shared")
    assert f"left out: {RANKS}" in tab.popover("Share").text
    other = server.open(link=tab.link())
    assert (other.typed, other.chosen) == ("shared", ["demo-byte-bpe", "demo-wordpiece"])
    assert "unshared" not in other.storage and "tiktoken" not in other.storage
    tab.type(" ".join(str(number**3) for number in range(3000)))
    assert "too long for a link" in tab.popover("Share").text


def test_a_link_opened_over_work_can_be_undone(server):
    link = server.open("compare", ["mock"]).type("1 2").link()
    tab = server.open("compare", ["bytes"]).set("Add BOS", True).type("mine")
    tab.set("Add a tokenizer", "demo-ctrl").reload(link)
    assert (tab.typed, tab.value("Add BOS"), tab.chosen) == ("1 2", False, ["mock"])
    tab.click("Bring back").click("Bring back")
    assert (tab.typed, tab.value("Add BOS"), tab.chosen) == ("mine", True, ["bytes", "demo-ctrl"])


@pytest.mark.parametrize("path", [str(RANKS), f"tiktoken:{RANKS}", "./tests/data/golden/ctrl"])
def test_a_link_never_opens_a_tokenizers_path(server, path):
    tab = server.open("compare", [path, "bytes"])
    assert ("No tokenizer" in tab.errors[0], tab.chosen) == (True, ["bytes"])


def test_a_link_never_opens_a_corpus_path(server):
    values = {"corpus.source": "Path", "corpus.path": str(GOLDEN / "corpus/en.txt")}
    assert server.open("corpus", link=f"?t=bytes&s={pack({}, values)}").value("Path") == ""


def test_a_damaged_link_is_called_that(server):
    tab = server.open(link="?t=bytes&s=eNqr")
    assert ("damaged" in tab.errors[0], tab.chosen) == (True, ["bytes"])


@pytest.mark.parametrize("wrong", [-1, "nonsense", {"mode": [], "token": {}}])
def test_wrong_values_break_no_page(server, wrong):
    for page, link in RELEASED.items():
        values = unpack(parse_qs(link)["s"][0])[1]
        keys = [*values, "compare.view", "compare.chosen"]
        spoilt = {key: values[key] if key.endswith(".tab") else wrong for key in keys}
        tab = server.open(page, link=f"?t=demo-canary&t=bytes&s={pack({}, spoilt)}").finish()
        assert page != "compare" or tab.typed in (EXAMPLES["Mixed"], "nonsense")


def test_a_linked_table_waits_for_its_slow_tokenizer(server, monkeypatch):
    arrived, load = threading.Event(), choice.load

    def slow_load(spec, **options):
        if spec.text == "demo-wordpiece":
            arrived.wait(60)
        return load(spec, **options)

    monkeypatch.setattr(choice, "load", slow_load)
    tab = server.open(link=RELEASED["compare"])
    assert ("demo-wordpiece is still loading" in tab.text, tab.tables) == (True, [])
    arrived.set()
    assert tab.finish().tables[0]["piece"][0] == "[CLS]"
