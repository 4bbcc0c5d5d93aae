"""The Corpus page's state."""

import threading

import explorer
from explorer.ui.corpus import running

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
