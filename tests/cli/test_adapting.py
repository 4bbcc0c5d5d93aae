import json

from click.testing import CliRunner

import explorer
from explorer.cli import main
from tests.data import GOLDEN

GERMAN = GOLDEN / "corpus/de.txt"


def run(*arguments):
    return CliRunner().invoke(
        main, [*map(str, arguments), "-t", "demo-byte-bpe", "--format", "json"]
    )


def test_extend_writes_the_curve_and_saves_the_id_map(tmp_path):
    result = run("extend", GERMAN, "-n", 40, "-o", tmp_path, "--width", 10)
    rows = json.loads(result.stdout)
    assert (rows[0]["size"], rows[-1]["size"], rows[-1]["parameters"]) == (None, 40, 400)
    assert "fewer" in result.stderr and "German" in result.stderr
    assert (
        len(json.loads((tmp_path / "id_map.json").read_bytes()))
        == explorer.load(tmp_path).n_words
        == 3040
    )
    assert "already holds" in run("extend", GERMAN, "-n", 40, "-o", tmp_path).stderr


def test_what_prune_saves_cuts_all_of_the_corpus_as_before(tmp_path):
    assert run("prune", GERMAN, "-o", tmp_path).exit_code == 0
    text = GERMAN.read_text(encoding="utf-8")
    assert (
        explorer.load(tmp_path).tokenize(text).pieces
        == explorer.load("demo-byte-bpe").tokenize(text).pieces
    )


def test_the_table_has_percentages_and_no_empty_column():
    arguments = ["extend", str(GERMAN), "-n", "40", "-t", "demo-byte-bpe"]
    header, original, *_, last = map(
        str.split, CliRunner().invoke(main, arguments).stdout.splitlines()
    )
    assert header == ["size", "entries", "tokens", "change", "lost"]
    assert original[:2] == ["–", "3,000"]
    assert last[3] == f"{json.loads(run(*arguments[:4]).stdout)[-1]['change']:+.1%}"
