"""The Audit page: its findings, its diff, and under-trained tokens."""

import json
import threading

import pytest

import explorer
from explorer.analysis import auditing
from explorer.loading.spec import parse
from explorer.ui.audit import shared, undertrained
from explorer.ui.session.choice import Choice
from tests.analysis import weights
from tests.analysis.editing import edited
from tests.canary.fixtures import UNIFIED_MODEL
from tests.families import byte_fallback

FAMILIES = ["bytes", "mock", "demo-ctrl", "demo-canary", "demo-unigram", "demo-wordpiece"]


def add(tab, name, data):
    return tab.upload("Tokenizer files", {name: data}).click("Add").finish().finish()


def open_example(tab, check):
    [button] = [b for b in tab.app.button if b.label == "Open in Compare" and check in b.key]
    button.click()
    return tab.run()


def test_findings_of_every_family(server):
    tab = server.open("audit", FAMILIES).finish().finish()
    assert "Silently drops 1 character" in tab.text
    assert json.loads(tab.download(r"audit-demo-ctrl\.json"))[0]["check"] == "dropped bytes"
    for name in ("mock", "demo-canary", "bytes"):
        assert explorer.audit(name).summary in tab.set("Findings for", name).text


def test_checks_appear_as_they_finish_and_run_once_for_all_visitors(server, monkeypatch):
    reached, allowed, runs = threading.Event(), threading.Event(), []

    def slow_check(tokenizer):
        runs.append(tokenizer.name)
        reached.set()
        assert allowed.wait(60)
        return []

    monkeypatch.setattr(shared, "_entries", {})
    monkeypatch.setitem(auditing.CHECKS, "slow", slow_check)
    first = server.open("audit", ["demo-wordpiece"])
    assert reached.wait(60)
    second = server.open("audit", ["demo-wordpiece"])
    for tab in (first.run(), second):
        assert "Loses indentation" in tab.text and "1 to go" in tab.text
    allowed.set()
    assert "to go" not in first.finish().text + second.finish().text
    assert runs == ["demo-wordpiece"]


def test_a_failed_round_trip_opens_beside_its_decoded_text(server):
    tab = open_example(server.open("audit", ["demo-wordpiece"]).finish(), "round trip")
    assert tab.open_tab_name == "Decoded"
    tokenizer = explorer.load("demo-wordpiece")
    assert tokenizer.decode(tokenizer.encode(tab.typed)) != tab.typed


@pytest.mark.parametrize("as_text", [False, True])
def test_an_injection_opens_with_the_switch_that_shows_it(server, as_text):
    """No switch stops a unified Canary model's markers."""
    switch = "Read special-token names as text"
    tab = server.open("compare", ["demo-byte-bpe"]).set(switch, not as_text).go("audit").finish()
    if as_text:
        add(tab, "canary.model", UNIFIED_MODEL.read_bytes()).set("Findings for", "canary.model")
    assert open_example(tab, "injection").value(switch) is as_text
    tokenizer = tab.workspace.held["selection.choices"][-1].tokenizer
    assert "special" in tokenizer.tokenize(tab.typed, parse_special=not as_text).kinds


def test_autotokenizers_reading_joins_its_example(server):
    tab = server.open("audit", ["bytes"])
    files = {
        "tokenizer.json": byte_fallback(prepend=True).to_str().encode(),
        "tokenizer_config.json": b'{"tokenizer_class": "LlamaTokenizer"}',
    }
    tab.upload("Tokenizer files", files).click("Add").finish().finish()
    open_example(tab.set("Findings for", tab.chosen[1]), "AutoTokenizer").finish()
    _, ours, theirs = (choice.tokenizer for choice in tab.workspace.held["selection.choices"])
    assert ours.encode(tab.typed) != theirs.encode(tab.typed)


def test_diff_opens_on_an_example_and_leaves_the_sidebar_alone(server):
    tab = server.open("audit").open_tab("Diff").finish()
    assert "at fault: pre-tokenizer." in tab.text and "wrong split pattern" in tab.text
    assert tab.chosen == ["demo-byte-bpe", "demo-wordpiece"]
    tab.set("A", "demo-byte-bpe").set("B", "demo-wordpiece").finish()
    assert "may well be unrelated" in tab.text


def test_diff_opens_on_two_versions_if_the_sidebar_has_them(server):
    tab = server.open("audit", ["demo-unigram", "bytes", "sp:demo-unigram"])
    assert (
        "demo-unigram and sp:demo-unigram give the same ids" in tab.open_tab("Diff").finish().text
    )


def test_an_upload_becomes_the_pair_and_can_be_judged_on_the_users_lines(server):
    tab = server.open("audit", ["bytes", "demo-byte-bpe"]).open_tab("Diff")
    changed = edited(lambda content: content["model"].update(fuse_unk=True))
    add(tab, "new.json", changed.to_str().encode())
    assert "demo-byte-bpe and new.json differ in their model settings, though none" in tab.text
    assert "fuse_unk" in tab.tables[-1]["item"].tolist()

    label = "And each line of these UTF-8 files"
    tab.upload(label, {"good.txt": b"\xef\xbb\xbfone\r\n\r\ntwo\r\n"})
    tab.set("Judge on these alone", True).finish()
    assert "the same ids on all 2 texts tried (your texts: 2), but differ" in tab.reload().text
    assert "only_texts=True" in tab.python()
    assert "bad.txt is not UTF-8" in tab.upload(label, {"bad.txt": b"caf\xe9"}).errors[0]


def test_an_upload_is_paired_with_its_original_and_with_no_stranger(server):
    old, stranger = explorer.load("demo-byte-bpe"), explorer.load("demo-wordpiece")
    extra = [f"<{i}>" for i in range(old.n_words, stranger.n_words + 1)]
    grown = old.with_added_tokens(extra).files()["tokenizer.json"]
    tab = server.open("audit", ["bytes", old.name, stranger.name]).open_tab("Diff")
    add(tab, "grown.json", grown)
    assert (tab.value("A"), tab.value("B")) == (old.name, "grown.json")
    tab = server.open("audit", ["bytes"]).open_tab("Diff")
    assert add(tab, "grown.json", grown).value("A") == "example-original"


def test_a_changed_decoder_shows_both_decoded_texts(server):
    tab = server.open("audit", ["demo-byte-bpe"]).open_tab("Diff")
    add(tab, "new.json", edited(lambda content: content.update(decoder=None)).to_str().encode())
    assert "At fault: decoder" in tab.text and "B decodes to" in tab.text
    assert tab.click("Open in Compare").open_tab_name == "Decoded"


def test_a_link_carries_the_pair(server):
    tab = (
        server.open("audit").open_tab("Diff").set("A", "demo-wordpiece").set("B", "demo-wordpiece")
    )
    opened = server.open("audit", link=tab.link()).finish()
    assert "demo-wordpiece and demo-wordpiece (2) give the same ids" in opened.text


def with_model(server, folder):
    tab = server.open("audit", ["bytes"]).open_tab("Under-trained")
    assert "This needs a model" in tab.text
    # AppTest cannot type a new option into a select box.
    tab.workspace.held["selection.choices"] += (Choice(str(folder), parse(str(folder))),)
    return tab.finish().finish()


def test_scoring_waits_to_be_asked_and_says_what_it_reads(server, tmp_path):
    folder = weights.write_model(tmp_path / "model", {weights.INPUT: weights.pushed(rows=3008)})
    tab = with_model(server, folder)
    assert "Scoring reads 3.1 MB" in tab.text and "The matrix has 8 rows with no token" in tab.text
    assert not tab.tables
    tab.click("Score the tokens").finish()
    assert sorted(tab.reload().tables[0]["id"]) == weights.RARE
    assert len(json.loads(tab.download(r"undertrained-.*\.json"))) == weights.ROWS
    *program, last = tab.python().splitlines()
    exec("\n".join(program), names := {})
    assert sorted(eval(last, names)["id"]) == weights.RARE


def test_scoring_can_be_stopped_and_asked_for_again(server, tmp_path, monkeypatch):
    allowed, score = threading.Event(), undertrained.score
    monkeypatch.setattr(undertrained, "score", lambda *given: allowed.wait(60) and score(*given))
    tab = with_model(server, weights.write_model(tmp_path / "m", {weights.INPUT: weights.pushed()}))
    tab.click("Score the tokens").click("Stop")
    allowed.set()
    assert "Scoring was stopped" in tab.finish().text and not tab.tables
    assert len(tab.click("Score the tokens").finish().tables[0]) == len(weights.RARE)


def test_a_model_without_footing_says_so_until_rows_are_named(server, tmp_path):
    wordpiece = explorer.load("demo-wordpiece")
    matrix = weights.pushed([50, 51], wordpiece.n_words)
    folder = weights.write_model(tmp_path / "m", {weights.INPUT: matrix}, tokenizer=wordpiece)
    tab = with_model(server, folder)
    assert "gives no footing" in tab.text
    assert "Score the tokens" not in [button.label for button in tab.app.button]
    tab.set("Ids that training never saw", "50-51").click("Score the tokens").finish()
    assert sorted(tab.tables[0]["id"]) == weights.RARE
