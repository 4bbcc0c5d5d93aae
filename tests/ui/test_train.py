"""The Train page, and what becomes of a trained tokenizer."""

import threading

import pytest

import explorer
from explorer import limits
from explorer.loading.catalogue import BUILT_IN
from explorer.loading.files import File
from explorer.training import KINDS
from explorer.ui.session import shelf
from explorer.ui.train import result
from tests.data import GOLDEN

ENGLISH = GOLDEN / "corpus/en.txt"
SWEEP = "Sweep over sizes"


def on_english(server, tokenizers=("bytes",)):
    tab = server.open("train", tokenizers).set("Corpus", "Upload")
    return tab.upload("Corpus files", {"en.txt": ENGLISH.read_bytes()}).set("Vocabulary size", 300)


def from_sidebar(tab, name):
    data = tab.popover(f"Details of {name}").downloads[f"{name}.zip"]()
    return explorer.load(File("saved.zip", data))


@pytest.fixture
def gate(monkeypatch):
    """A training reports progress, and so can be stopped, until `opened` is set."""

    class Gate:
        opened, ended = threading.Event(), threading.Event()

    def train(*arguments, progress, **options):
        if progress is None:  # The preview.
            return explorer.train(*arguments, **options)
        try:
            while not Gate.opened.wait(0.01):
                progress(0, None)
            return explorer.train(*arguments, **options)
        finally:
            Gate.ended.set()

    monkeypatch.setattr(result, "train", train)
    yield Gate
    Gate.opened.set()


def test_every_kind_trains_joins_the_sidebar_and_downloads_from_it(server):
    tab = server.open("train", ["bytes"])
    assert "This is a preview" in tab.text and "% fewer than bytes" in tab.text
    for kind in KINDS:
        if kind == "micro":
            tab.workspace.linked["train.micro.prefer_hf"] = False
        assert f"Trained {kind} on" in tab.set("Kind", kind).click("Train").finish().text
    assert tab.chosen[1:] == sorted(shelf.folders(), key=tab.chosen.index)
    assert len(tab.chosen) == 1 + len(KINDS)
    assert from_sidebar(tab, tab.chosen[1]).n_words == 1500
    assert from_sidebar(tab, tab.chosen[-1]).languages == ["en", "de", "es", "fr"]


def test_on_ones_own_machine_it_is_a_saved_folder_until_it_is_deleted(server):
    tab = on_english(server).click("Train").finish().click("Train").finish()
    assert explorer.load(shelf.location() / "byte-bpe-300").n_words == 300
    server.restart()
    assert tab.reload().finish().chosen == ["bytes", "byte-bpe-300", "byte-bpe-300 (2)"]
    assert tab.errors == []

    other = server.open("compare", ["bytes"]).click("Add byte-bpe-300").finish()
    assert [panel["name"] for panel in other.views["compare.tokens"]["panels"]] == other.chosen
    assert "byte-bpe" not in other.link()
    other.click("Delete byte-bpe-300").click("Delete for good")
    assert (other.chosen, list(shelf.folders())) == (["bytes"], ["byte-bpe-300 (2)"])


def test_on_ones_own_machine_it_goes_on_when_its_tab_closes(server, gate):
    tab = on_english(server).click("Train")
    training = tab.workspace.held[result.TRAINING.key].future
    tab.close()
    server.pass_time(2 * limits.OWN_CLOSED_TAB_SECONDS)
    gate.opened.set()
    training.result(60)
    assert list(shelf.folders()) == ["byte-bpe-300"]


def test_on_a_shared_server_it_ends_with_its_tab_and_nothing_is_written(server, gate):
    server.is_private = False
    tab = on_english(server).click("Train")
    tab.close()
    server.pass_time(limits.CLOSED_TAB_SECONDS / 2)
    assert not gate.ended.is_set()
    server.pass_time(limits.CLOSED_TAB_SECONDS)
    assert gate.ended.wait(10)

    gate.opened.set()
    assert on_english(server).click("Train").finish().chosen == ["bytes", "byte-bpe-300"]
    assert not shelf.location().exists()


def test_one_that_ends_on_another_page_joins_the_sidebar_and_says_so(server, gate):
    tab = on_english(server).click("Train").go("vocabulary").reload()
    assert "Training" in tab.app.sidebar.get("progress")[0].proto.text
    gate.opened.set()
    assert gate.ended.wait(60)
    tab.workspace.held[result.TRAINING.key].future.result(60)
    assert "byte-bpe-300 has joined your tokenizers" in tab.run().text
    assert tab.chosen == ["bytes", "byte-bpe-300"]


def test_one_that_is_stopped_or_fails_changes_nothing(server, gate):
    tab = on_english(server).click("Train").click("Stop")
    assert "Training was stopped" in tab.text and gate.ended.wait(10)
    gate.opened.set()
    tab.set("Vocabulary size", 50).click("Train").finish()
    assert "at least 256" in tab.errors[0]
    assert (tab.set("Vocabulary size", 60).errors, tab.chosen) == ([], ["bytes"])


def test_a_full_sidebar_loses_neither_of_two_trainings(server):
    server.is_private = False
    demos = [name for name in BUILT_IN if name != "mock"]
    twelve = [*demos, "sp:bytes", "tiktoken:bytes", "sp:demo-unigram", "sp:demo-sp-bpe"][:12]
    tab = on_english(server, twelve).click("Train").finish()
    tab.set("Vocabulary size", 280).click("Train").finish()
    assert tab.widget("Add it to your tokenizers").disabled
    tab.click("Remove demo-ctrl").click("Bring back").click("Add it to your tokenizers")
    assert tab.chosen[-1] == "byte-bpe-300"


def test_a_sweep_stands_only_under_its_own_form_and_a_size_can_be_kept(server):
    tab = on_english(server).open_tab(SWEEP).set("Sizes", "280, 1,024").click("Sweep").finish()
    sizes = tab.tables[0]["size"].tolist()
    assert (sizes[0], len(sizes), sizes[1] > 280) == (280, 3, True)
    assert tab.set("Kind", "wordpiece").tables == []
    tab.set("Kind", "byte-bpe").reload().click("Add this size to your tokenizers").finish()
    assert from_sidebar(tab, "byte-bpe-280").n_words == 280


def test_one_that_saw_all_the_text_is_not_judged_on_held_out_text(server):
    hold_out = "Hold out some text to compare on"
    tab = on_english(server).set(hold_out, False).click("Train").finish()
    tab.set(hold_out, True).set("Vocabulary size", 290).click("Train").finish()
    assert "held-out part included: byte-bpe-300" in tab.text
    tab.open_tab(SWEEP).set("Sizes", "280").click("Sweep").finish()
    assert tab.tables[0]["tokenizer"].tolist() == ["byte-bpe-280", "bytes", "byte-bpe-290"]
