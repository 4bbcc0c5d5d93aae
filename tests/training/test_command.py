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
