"""Extend and Prune, on the Train page."""

import pytest

import explorer
from explorer.loading.files import File
from tests.data import GOLDEN


@pytest.mark.parametrize("task", ["Extend", "Prune"])
def test_it_opens_on_an_example_whose_python_gives_the_same(server, task):
    tab = server.open("train", ["bytes", "demo-byte-bpe"]).set("Task", task)
    assert tab.errors == [] and "the held-out text takes" in tab.text
    names = {}
    exec(tab.python(), names)
    assert tab.click("Add it to your tokenizers").finish().chosen[-1] == names["adapted"].name


def test_ones_own_text_gives_a_curve_and_a_size_outlasts_a_restart_with_its_id_map(server):
    tab = server.open("train", ["demo-wordpiece"]).set("Task", "Extend").set("Corpus", "Upload")
    tab.upload("Corpus files", {"de.txt": (GOLDEN / "corpus/de.txt").read_bytes()})
    tab.set("New entries, at most", 32).click("Extend").finish().reload()
    tab.set("New entries", 16).click("Add it to your tokenizers").finish()
    assert "With 16 new entries" in tab.text
    assert "held-out text takes" not in tab.set("New entries, at most", 33).text
    server.restart()
    name = tab.reload().finish().chosen[-1]
    [download] = [d for n, d in tab.popover(f"Details of {name}").downloads.items() if "+16" in n]
    assert "id_map.json" in explorer.load(File("a.zip", download())).files()


def test_canary_asks_for_the_language_and_bytes_cannot_be_adapted(server):
    tab = server.open("train", ["demo-canary"]).set("Task", "Extend")
    assert tab.errors == [] and "with the marker <|ko|>" in tab.text
    assert "Add a BPE, Unigram or WordPiece" in tab.set("Task", "Prune").text


def test_what_is_added_knows_the_held_out_text_too_and_is_added_once(server):
    lines = [f"the {letter * 3}" for letter in "abcdefghijklmnopqrstuvwxyz"]
    tab = server.open("train", ["demo-wordpiece"]).set("Task", "Prune").set("Corpus", "Upload")
    tab.upload("Corpus files", {"a.csv": "\n".join(["text", *lines]).encode()})
    tab.click("Prune").finish().click("Add it to your tokenizers").finish()
    old, new = explorer.load("demo-wordpiece"), explorer.load(File("a.zip", tab.download(r".*zip")))
    assert new.tokenize(" ".join(lines)).pieces == old.tokenize(" ".join(lines)).pieces
    assert tab.widget("Add it to your tokenizers").disabled
    name = tab.chosen[-1]
    tab.click(f"Remove {name}").click("Add it to your tokenizers").finish()
    assert tab.chosen == ["demo-wordpiece", name]


def test_a_file_that_is_read_again_gives_a_new_tokenizer(server, tmp_path):
    tab = server.open("train", ["demo-byte-bpe"]).set("Task", "Prune").set("Corpus", "Path")
    for name in "en", "de":
        (path := tmp_path / "a.txt").write_bytes((GOLDEN / f"corpus/{name}.txt").read_bytes())
        tab.set("Path", str(path)).click("Prune").finish()
        tab.click("Add it to your tokenizers").finish()
        assert tab.chosen[-1] == explorer.prune("demo-byte-bpe", path).name
