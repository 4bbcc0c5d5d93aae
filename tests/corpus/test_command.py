import gzip
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import explorer
from explorer.cli import main
from explorer.corpus import sample
from tests.corpus.test_data_sets import KEPT, tarred
from tests.corpus.test_readers import TEXTS

MEASURE = ["measure", "-t", "bytes"]
WHOLE = "".join(TEXTS).encode()


@pytest.mark.parametrize(
    "piped",
    [gzip.compress(WHOLE), tarred({"a": WHOLE}), KEPT["a.zip"], KEPT["a.xlsx"], KEPT["a.arrow"]],
    ids=["gzip", "tgz", "zip", "xlsx", "arrow"],
)
def test_standard_input_is_recognised_by_its_content(piped):
    result = CliRunner().invoke(main, [*MEASURE, "--format", "json"], input=piped)
    assert json.loads(result.stdout)[0]["bytes"] == len(WHOLE)


@pytest.mark.parametrize(
    ("rest", "cause"),
    [
        (f"{__file__} > /dev/full", "No space left"),
        ("<&-", "Standard input is closed"),
        (f"{__file__} --chart {'a' * 5000}.svg", "too long"),
    ],
    ids=["full disk", "closed input", "long path"],
)
@pytest.mark.skipif(not Path("/dev/full").exists(), reason="It needs Linux's full device.")
def test_a_failure_of_the_system_is_one_line_and_status_2(rest, cause):
    command = f"{sys.executable} -m explorer {' '.join(MEASURE)} {rest}"
    done = subprocess.run(command, shell=True, capture_output=True, text=True)
    [line] = done.stderr.splitlines()
    assert done.returncode == 2 and cause in line


@pytest.mark.parametrize("progress", [True, False])
def test_progress_can_be_switched_on_and_off(progress):
    assert explorer.measure(["ab"], "bytes", progress=progress).ranking()["tokens"][0] == 2


def run(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    return result.output if result.exit_code == 0 else (result.exit_code, result.output)


@pytest.fixture
def files(tmp_path):
    for name in "English", "Korean":
        (tmp_path / f"{name}.txt").write_text("\n".join(sample()[name]), encoding="utf-8")
    return sorted(tmp_path.iterdir())


def test_measure_writes_the_chosen_measures_in_either_layout(files, tmp_path):
    both = ["measure", *files, "-t", "bytes", "-t", "demo-byte-bpe", "-m", "premium,tokens"]
    wide = run(*both, "--layout", "wide", "--chart", tmp_path / "chart.pdf")
    assert "multiple of those for English" in wide and re.search(r"Korean +[\d,]+ +\*[\d,]+", wide)
    assert (tmp_path / "chart.pdf").read_bytes().startswith(b"%PDF")
    assert re.search(r"Group +Tokenizer +Premium +Tokens\n", run(*both))
    assert run(*both, "--format", "latex").count(r"\begin{table}") == 2
    status, message = run(*both, "-m", "speed")
    assert status == 2 and "no measure 'speed'" in message


def test_boundaries(tmp_path):
    (words := tmp_path / "en.csv").write_text("word,morphemes\ncats,cat s\n")
    [row] = json.loads(run("boundaries", words, "-t", "bytes", "--format", "json"))
    assert (row["group"], row["recall"], row["precision"]) == ("en", 1, 1 / 3)
    for against in "morphemes", "code", "digits":
        table = run("boundaries", "--sample", "--against", against, "-t", "demo-byte-bpe")
        assert "The worst cases" in table and "Precision" in table


def test_robustness(files):
    command = ["robustness", *files, "-t", "bytes", "--change", "nfd"]
    rows = json.loads(run(*command, "--format", "json"))
    assert [(row["group"], row["token_ratio"] > 2) for row in rows] == [
        ("English", False),
        ("Korean", True),
    ]
    assert run(*command).startswith("Decomposed, Korean costs bytes 2.")
