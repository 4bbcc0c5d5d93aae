"""Every tab of every page opens, and its Python runs."""

import pytest

import explorer
from explorer.ui.app import PAGES


def run_python(tab, folder):
    """In a folder that holds the files that are offered with it."""
    code = tab.python()
    for name in tab.downloads:
        if repr(name) in code:
            (folder / name).write_bytes(tab.downloads[name]())
    exec(code, made := {})
    return made


@pytest.fixture(autouse=True)
def in_an_empty_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", PAGES)
def test_every_tabs_python_runs(server, page, tmp_path):
    names = ["demo-byte-bpe", "demo-canary"]
    tab = server.open(page, names).finish()
    assert len(tab.tab_names) > 1
    for name in tab.tab_names:
        tab.open_tab(name).finish()
        assert tab.open_tab_name == name
        assert not tab.errors or name == "Check a manifest"  # Its example has faulty rows.
        assert [each.name for each in run_python(tab, tmp_path)["tokenizers"]] == names


def test_two_uploads_of_one_name_and_a_long_text_come_with_their_files(server, tmp_path):
    tab, text = server.open("compare", ["bytes"]), "The snowy owl.\r\n" * 400
    sources = [explorer.load(name) for name in ("demo-byte-bpe", "demo-wordpiece")]
    for source in sources:
        tab.upload("Tokenizer files", {"tokenizer.json": source.files()["tokenizer.json"]})
        tab.click("Add").finish()
    made = run_python(tab.type(text), tmp_path)
    assert made["text"] == text
    assert [each.name for each in made["tokenizers"]] == tab.chosen
    assert [each.encode(text) for each in made["tokenizers"][1:]] == [
        s.encode(text) for s in sources
    ]


def test_a_tokenizer_that_refuses_the_text_is_left_out(server, tmp_path):
    made = run_python(server.open("compare", ["mock", "bytes"]), tmp_path)
    assert [each.name for each in made["tokenizers"]] == ["bytes"]
