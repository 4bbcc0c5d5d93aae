import json

import pytest
from click.testing import CliRunner

import explorer
from explorer.cli import main
from explorer.training import KINDS
from tests.data import GOLDEN

ENGLISH = str(GOLDEN / "corpus/en.txt")


def run(*arguments):
    return CliRunner().invoke(main, ["train", *map(str, arguments)])


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_trains_and_is_compared(kind, tmp_path):
    corpus = f"en={ENGLISH}" if kind == "canary" else ENGLISH
    offline = ["--set", "prefer_hf=false"] * (kind == "micro")
    result = run(
        corpus, "-k", kind, "-s", 300, "-o", tmp_path, "-t", "bytes", "--format", "json", *offline
    )
    ours, reference = json.loads(result.stdout)
    assert ours["size"] == len(explorer.load(tmp_path).vocabulary)
    assert ours["bytes_per_token"] > reference["bytes_per_token"] == 1
    assert f"Saved in {tmp_path}" in result.stderr


def test_a_sweep():
    rows = json.loads(run(ENGLISH, "-s", 280, "-s", 320, "--format", "json").stdout)
    assert [row["size"] for row in rows] == [280, 320]


def test_options_and_one_line_errors(tmp_path):
    settings = [
        "--set",
        "special_tokens=<a>",
        "--set",
        "special_tokens=<b>",
        "--set",
        "min-frequency=1",
    ]
    assert run(ENGLISH, "-s", 300, "-o", tmp_path, *settings).exit_code == 0
    assert explorer.load(tmp_path).special_tokens == {"<a>": 0, "<b>": 1}
    again = run(ENGLISH, "-o", tmp_path)
    assert (again.exit_code, again.stderr.count("\n")) == (2, 1)
    assert "already holds" in again.stderr


@pytest.mark.parametrize(
    ("record", "field"),
    [({"turns": [{"text": "안녕"}]}, []), ({"text": "안녕"}, ["--field", "text"])],
)
def test_micro_reads_turns_unless_a_field_is_named(record, field, tmp_path):
    (corpus := tmp_path / "chat.jsonl").write_text(json.dumps(record))
    result = run(corpus, "-k", "micro", "--set", "prefer_hf=false", "-o", tmp_path / "out", *field)
    assert "on 1 document (6 bytes)" in result.stderr


@pytest.mark.hub
def test_micro_saves_the_hub_tokenizer_and_can_be_run_again(tmp_path):
    arguments = (ENGLISH, "-k", "micro", "-o", tmp_path / "out")
    for hub_id in ("FacebookAI/roberta-base", "FacebookAI/roberta-base", "no such name"):
        result = run(*arguments, "--set", f"hub_id={hub_id}")
        assert (result.exit_code, "Mode hf" in result.stderr) == (0, True)
        assert explorer.load(tmp_path / "out").encode("[OTHER]") == [50266]
    other = run(*arguments, "--set", "hub_id=FacebookAI/xlm-roberta-base")
    assert (other.exit_code, "already holds" in other.stderr) == (2, True)


@pytest.mark.parametrize("name", ["vocab.txt", "merges.txt"])
@pytest.mark.parametrize("given", ["{name}", "."])
def test_overwriting_never_costs_the_corpus(name, given, tmp_path):
    (tmp_path / name).write_text("my only copy\n" * 20)
    result = run(tmp_path / given.format(name=name), "-s", 260, "-o", tmp_path, "--overwrite")
    assert (result.exit_code, "part of the corpus" in result.stderr) == (2, True)
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_overwriting_says_where_a_chat_template_went(tmp_path):
    (tmp_path / "chat_template.jinja").write_text("mine")
    result = run(ENGLISH, "-s", 260, "-o", tmp_path, "--overwrite")
    assert f"Moved chat_template.jinja of the earlier tokenizer to {tmp_path}" in result.stderr
    assert (tmp_path / "replaced-1/chat_template.jinja").read_text() == "mine"


@pytest.mark.parametrize("output", ["file/out", "file", "new/" + "x" * 300])
def test_an_impossible_folder_is_refused_before_the_corpus_is_read(output, tmp_path):
    (tmp_path / "file").write_bytes(b"Fine at first.\n" * 100_000 + b"\xff")
    result = run(tmp_path / "file", "-o", tmp_path / output, "-t", "bytes")
    assert (result.exit_code, "you can write to" in result.stderr) == (2, True)
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


def test_one_that_was_trained_on_all_the_text_is_no_reference(tmp_path):
    run(ENGLISH, "-s", 300, "-o", tmp_path / "all")
    run(ENGLISH, "-s", 300, "-o", tmp_path / "fair", "-t", "bytes")
    references = ("-t", tmp_path / "all", "-t", tmp_path / "fair")
    result = run(ENGLISH, "-s", 280, "-s", 320, *references, "--format", "json")
    assert [row["tokenizer"] for row in json.loads(result.stdout)][2:] == [str(tmp_path / "fair")]
    assert f"held-out part included: {tmp_path / 'all'}" in result.stderr
