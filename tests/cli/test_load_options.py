import json

import pytest
from click.testing import CliRunner

from explorer.cli import main


def run(*arguments):
    return CliRunner().invoke(main, ["tokenize", "--format", "json", *arguments])


def test_a_label_and_options_for_each_tokenizer():
    specs = ["-t", "English=demo-canary", "-t", "German=demo-canary", "--load", "German.lang=de"]
    rows = json.loads(run("Hallo", *specs).stdout)
    ids = {
        name: [r["id"] for r in rows if r["tokenizer"] == name] for name in ("English", "German")
    }
    assert ids["English"] and min(ids["German"]) > max(ids["English"])


def test_a_lone_tokenizer_needs_no_label_and_values_may_be_json():
    result = run("<a>", "-t", "demo-tiktoken", "--load", 'special-tokens=["<a>"]')
    assert [row["kind"] for row in json.loads(result.stdout)] == ["special"]


@pytest.mark.parametrize(
    ("setting", "message"), [("lang=de", "LABEL one of: bytes, b"), ("b.lang=de", "no option lang")]
)
def test_a_setting_that_fits_no_tokenizer(setting, message):
    result = run("a", "-t", "bytes", "-t", "b=bytes", "--load", setting)
    assert (result.exit_code, message in result.stderr) == (2, True)
