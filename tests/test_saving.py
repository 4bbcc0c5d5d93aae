"""Saving into a folder that others use."""

import subprocess
import sys

import pytest

import explorer
from explorer.core.saving import SetAside
from explorer.errors import ExplorerError

TEXT = "The snowy owl flies south."


@pytest.mark.parametrize("name", ["spiece.model", "bert-vocab.txt", "tokenizer.model.v3"])
def test_another_vocabulary_is_never_left_beside_the_saved_one(name, tmp_path):
    theirs = explorer.load("demo-unigram").files()["tokenizer.model"]
    (tmp_path / name).write_bytes(theirs)
    ours = explorer.load("demo-sp-bpe")
    with pytest.raises(ExplorerError, match=f"already holds a tokenizer .{name}"):
        ours.save(tmp_path)
    with pytest.warns(SetAside, match=name):
        ours.save(tmp_path, overwrite=True)
    assert explorer.load(tmp_path).encode(TEXT) == ours.encode(TEXT)
    assert (tmp_path / "replaced-1" / name).read_bytes() == theirs


def test_what_was_set_aside_is_not_replaced_in_turn(tmp_path):
    for template in ("first", "second"):
        (tmp_path / "chat_template.jinja").write_text(template)
        with pytest.warns(SetAside):
            explorer.load("bytes").save(tmp_path, overwrite=True)
    assert [path.read_text() for path in sorted(tmp_path.glob("*/*"))] == ["first", "second"]
    assert explorer.load(tmp_path).n_words == 258


SAVER = """
import sys, explorer
tokenizer = explorer.load(sys.argv[1])
print(flush=True)
for line in sys.stdin:
    try:
        tokenizer.save(line.strip(), overwrite=sys.argv[2] == "True")
        print("saved", flush=True)
    except explorer.ExplorerError as error:
        print(error, flush=True)
"""


@pytest.mark.parametrize("overwrite", [False, True])
def test_processes_that_save_to_one_folder_leave_one_whole_tokenizer(overwrite, tmp_path):
    names = ["demo-ctrl", "demo-canary"]
    whole = [explorer.load(name).files() for name in names]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with (
        subprocess.Popen([sys.executable, "-c", SAVER, names[0], str(overwrite)], **pipes) as one,
        subprocess.Popen([sys.executable, "-c", SAVER, names[1], str(overwrite)], **pipes) as two,
    ):
        for saver in (one, two):
            saver.stdout.readline()
        for attempt in range(30):
            folder = tmp_path / str(attempt)
            if attempt % 2:
                folder.mkdir()
            for saver in (one, two):
                print(folder, file=saver.stdin)
            said = sorted(saver.stdout.readline().strip() for saver in (one, two))
            assert said[1] == "saved" and (
                said[0] == "saved" if overwrite else "already" in said[0]
            )
            assert {path.name: path.read_bytes() for path in folder.iterdir()} in whole
