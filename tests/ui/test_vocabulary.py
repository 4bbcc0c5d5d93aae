"""The Vocabulary page's filters and lists."""

import pytest

import explorer
from explorer.analysis.overlapping import changes
from explorer.analysis.vocabulary_table import entries


def test_a_filter_stays_on_a_tokenizer_that_has_no_such_tokens(server):
    tab = server.open("vocabulary", ["demo-wordpiece", "bytes"]).open_tab("Browse")
    count = (entries("demo-wordpiece")["script"] == "Hangul").sum()
    assert f"{count} tokens of" in tab.set("Script", ["Hangul"]).text
    assert "0 tokens of 258" in tab.set("Tokenizer", "bytes").text
    assert tab.value("Script") == ["Hangul"]
    assert f"{count} tokens of" in tab.set("Tokenizer", "demo-wordpiece").text


def test_a_new_sort_starts_on_the_first_page(server):
    tab = server.open("vocabulary", ["demo-ctrl"]).open_tab("Browse")
    tab.app.pagination[0].set_value(2)
    assert tab.run().tables[-1]["id"].iloc[0] == 5000
    highest = explorer.load("demo-ctrl").n_words - 1
    assert tab.set("Sort", "Highest id").tables[-1]["id"].iloc[0] == highest


def test_in_all_of_can_be_emptied_and_follows_the_selection(server):
    names = ["demo-byte-bpe", "demo-wordpiece", "bytes"]
    tab = server.open("vocabulary", names).open_tab("Overlap")
    assert tab.value("In all of") == names[:2]
    assert tab.set("In all of", []).run().value("In all of") == []
    assert "Choose a vocabulary" in tab.text
    assert tab.set("In all of", ["bytes"]).click("Remove bytes").value("In all of") == names[:2]


def test_a_word_beside_a_tokenizer_that_refuses_it(server):
    tab = server.open("vocabulary", ["demo-byte-bpe", "mock"]).open_tab("Look up a word")
    [token_id] = explorer.load("demo-byte-bpe").encode(" the")
    assert f"✓ Ġthe  {token_id}" in tab.set("Word", "the").tables[-1].values
    assert "is not an id" in tab.errors[0]


@pytest.mark.parametrize("kind", ["added", "removed"])
def test_changes_of_one_kind(server, kind):
    tab = server.open("vocabulary").open_tab("Changes").set("Only", [kind])
    assert len(tab.tables[-1]) == (changes(*tab.chosen)["change"] == kind).sum()
    assert "changes-demo-byte-bpe-to-demo-wordpiece.csv" in tab.downloads


def test_changes_open_on_two_versions_of_one_tokenizer(server):
    grown = explorer.load("demo-wordpiece").with_added_tokens(["[SELF]"]).files()["tokenizer.json"]
    tab = server.open("vocabulary", ["bytes", "demo-byte-bpe", "demo-wordpiece"])
    tab.upload("Tokenizer files", {"grown.json": grown}).click("Add").finish().open_tab("Changes")
    assert tab.tables[-1]["piece"].tolist() == ["[SELF]"]
