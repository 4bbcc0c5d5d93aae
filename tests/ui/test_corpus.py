"""The Corpus page's state."""

import json
import threading

import explorer
from explorer.ui.corpus import robustness, running

LINES = b"One line.\nAnother line.\n"


def with_uploads(server, files):
    return server.open("corpus").set("Corpus", "Upload").upload("Corpus files", files).finish()


def test_one_more_file_joins_those_before_it(server):
    tab = with_uploads(server, {"de.txt": LINES, "en.txt": LINES})
    tab.go("compare").reload().go("corpus").upload("Corpus files", {"fr.txt": LINES}).finish()
    assert tab.widget("Group").options == ["All groups", "de", "en", "fr"]
    tab.set("Corpus files: uploaded", ["en.txt", "fr.txt"]).finish()
    assert tab.widget("Group").options == ["All groups", "en", "fr"]


def test_after_a_restart_it_names_the_files_that_are_gone(server):
    tab = with_uploads(server, {"en.txt": LINES})
    server.restart()
    assert "no longer has en.txt" in tab.reload().text


def test_a_field_that_a_button_chose_outlasts_the_closed_popover(server):
    tab = with_uploads(server, {"chat.jsonl": b'{"a": "Hello there.", "b": "Good day."}\n'})
    stale = tab.widget("Field of a table").id
    tab.click("b").finish().send(stale, string_value="text").open_tab("All measures")
    assert tab.value("Field of a table") == "b"
    assert "Which field" not in tab.text


def test_after_stop_the_settings_are_in_reach(server, monkeypatch):
    released = threading.Event()
    monkeypatch.setattr(running, "measure", lambda *_, **__: released.wait(60))
    tab = server.open("corpus").click("Stop")
    assert "Measuring was stopped" in tab.text
    monkeypatch.setattr(running, "measure", explorer.measure)
    released.set()
    tab.set("Count continued words and round trips on every document", True).finish()
    assert "fewer tokens than" in tab.text


def test_two_uploads_of_one_name_are_two_files(server):
    tab = with_uploads(server, {"en.txt": LINES}).upload("Corpus files", {"en.txt": LINES.upper()})
    assert "[Path('en.txt'), Path('en (2).txt')]" in tab.finish().python()


def test_the_export_has_the_chosen_group_and_measures(server):
    tab = with_uploads(server, {"de.txt": LINES, "en.txt": LINES}).set("Group", "de")
    rows = json.loads(tab.set("Measures", ["Tokens"]).download(r"corpus-report-de\.json"))
    assert {row["group"] for row in rows} == {"de"} and "fertility" not in rows[0]
    assert "report.rows_of('de')" in tab.python()


def test_doubtful_quotes_are_asked_about(server):
    tab = with_uploads(server, {"a.tsv": b'id\ttext\n1\t"One\n2\tTwo"\n'})
    assert "the quotes here" in tab.errors[0]
    assert not tab.set("Quotes in CSV and TSV", "are text").finish().errors
    assert "quotes=False" in tab.python()


def test_boundaries_of_an_uploaded_word_list_and_of_the_corpus(server):
    tab = with_uploads(server, {"a.py": b"total = 1234567\n"}).open_tab("Boundaries").finish()
    assert "model-labelled" in tab.text and "cuts closest to morphemes" in tab.text
    assert "Upload MorphScore's files" in tab.set("Source", "Your words").text
    tab.upload("Word lists", {"mine.csv": b"word,morphemes\ncats,cat s\n"}).finish()
    assert json.loads(tab.download(r"corpus-morphemes\.json"))[0]["group"] == "mine"
    for against, group, words in ("Code", "Python", 3), ("Digits", "all", 1):
        tab.set("Against", against).finish()
        row = json.loads(tab.download(rf"corpus-{against.lower()}\.json"))[0]
        assert (row["group"], row["words"]) == (group, words)


def test_robustness_of_a_large_corpus_says_that_it_is_sampled(server, monkeypatch):
    monkeypatch.setattr(robustness, "_SAMPLE_BYTES", 200)
    tab = with_uploads(server, {"de.txt": LINES * 50, "en.txt": LINES * 50}).open_tab("Robustness")
    assert "times the tokens" in tab.finish().text and "seeded sample" in tab.text
    assert b"seeded sample" in tab.download(r"corpus-robustness\.tex")


def test_the_answer_says_which_field_it_is_about(server):
    tab = with_uploads(server, {"a.csv": b"en,de\nHello.,Hallo!\nBye.,Tschau.\n"})
    assert "text? In a.csv, line 1: there is no field 'text'." in tab.text
    read = "Measured on 2 documents, 13 bytes. A document is a value of 'de'."
    assert read in tab.click("de").finish().text
    assert tab.set("Field of a table", "en + de").finish().widget("Group").options[1:] == [
        "en",
        "de",
    ]
    assert "Measured on 4 documents in 2 groups, 23 bytes." in tab.text
    assert "field=('en', 'de')" in tab.python()


def test_a_tokenizer_that_was_trained_on_the_corpus_is_named(server):
    text = "".join(f"Line {i} of the text.\n\n" for i in range(50))
    tab = server.open("train", ["demo-byte-bpe"]).set("Task", "Extend").set("Corpus", "Upload")
    tab.upload("Corpus files", {"a.txt": text.encode()}).click("Extend").finish()
    tab.click("Add it to your tokenizers").finish().go("corpus").finish()
    assert "this very text" not in tab.text
    tab.click("Use your text from Train").finish()
    assert f"other text will cost more: {tab.chosen[1]}." in tab.text


def test_code_in_a_table_can_be_given_its_language(server):
    tab = with_uploads(server, {"a.jsonl": b'{"text": "fn main() {}"}\n'}).open_tab("Boundaries")
    assert "is not known" in tab.set("Against", "Code").finish().errors[0]
    tab.set("Language", "rust").finish()
    assert json.loads(tab.download(r"corpus-code\.json"))[0]["group"] == "Rust"
    assert "language='rust'" in tab.python()
