import gzip
import json
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import explorer
from explorer.cli import main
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
        ("a" * 5000, "too long"),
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
