import csv
import io
import json

import pytest
from click.testing import CliRunner

import explorer
from explorer.cli import main, output
from explorer.views.tables import to_json


def run(*arguments, input=None):
    return CliRunner().invoke(main, list(map(str, arguments)), input, catch_exceptions=False)


def test_tokenize_takes_standard_input_exactly():
    assert run("tokenize", "-t", "bytes", "--ids", input=b"a\r\n").stdout == "97 13 10\n"
    assert run("tokenize", "é", "-t", "bytes", "--ids", "--add-bos").stdout == "256 195 169\n"


def test_tokenize_formats():
    rows = json.loads(run("tokenize", "=\x1b", "-t", "bytes", "--format", "json").stdout)
    assert [(row["tokenizer"], row["id"], row["substring"]) for row in rows] == [
        ("bytes", 61, "="),
        ("bytes", 27, "\x1b"),
    ]
    table = run("tokenize", "=\x1b", "-t", "bytes").stdout
    assert "bytes: 2 tokens" in table and r"\x1b" in table and "\x1b" not in table
    text = run("tokenize", "=", "-t", "bytes", "--format", "csv").stdout
    assert next(csv.DictReader(io.StringIO(text)))["piece"] == "'="


@pytest.mark.parametrize("text", ["", '100%s "of" \\ it\n\x00 Où 🦉\u2028[SEP] ' * 300], ids=len)
@pytest.mark.parametrize("framed", [False, True])
def test_tokenize_writes_the_frame_as_json(text, framed):
    specs = {"5%d": "bytes", '"b"': "demo-wordpiece", "c": "demo-byte-bpe"}
    cuts = {name: explorer.load(spec).tokenize(text, framed) for name, spec in specs.items()}
    expected = to_json(output.stacked({name: cut.to_frame() for name, cut in cuts.items()}))
    options = [f"-t{name}={spec}" for name, spec in specs.items()] + ["--add-bos"] * framed
    result = run("tokenize", "--format", "json", *options, input=text)
    assert result.stdout_bytes == expected + b"\n"


def test_a_failing_tokenizer_leaves_the_others_and_fails_the_command():
    for command in ["tokenize", "-"], ["measure"]:
        result = run(*command, "-t", "mock", "-t", "bytes", "--format", "json", input="Hi")
        assert json.loads(result.stdout)[0]["tokenizer"] == "bytes"
        assert result.exit_code == 2 and "mock" in result.stderr


def test_measure(tmp_path):
    (en := tmp_path / "en.txt").write_text("ab\ncd\n")
    (de := tmp_path / "de.txt").write_text("abcd\nefgh\n")
    rows = json.loads(run("measure", de, en, "-t", "bytes", "--format", "json").stdout)
    assert [(row["group"], row["tokens"], row["premium"]) for row in rows] == [
        ("de", 8, 2),
        ("en", 4, 1),
    ]
    table = run("measure", f"German={de}", f"English={en}", "-t", "bytes").stdout
    assert table.startswith("bytes needs 12 tokens.") and "German" in table and "a line" in table


def test_measure_reads_a_table_from_standard_input():
    options = "--read-as", "jsonl", "--field", "turns[].text", "--format", "json"
    result = run("measure", "-t", "bytes", *options, input='{"turns": [{"text": "abc"}]}')
    assert json.loads(result.stdout)[0]["tokens"] == 3


def test_diff_exits_1_on_a_difference():
    same = run("diff", "-t", "bytes", "-t", "bytes", "-", input="Hi")
    assert same.exit_code == 0 and "your texts: 1" in same.stdout
    other = run("diff", "-t", "bytes", "-t", "demo-byte-bpe", "--format", "json")
    assert other.exit_code == 1 and json.loads(other.stdout)[0]["stage"]
    assert "different ids" in run("diff", "-t", "bytes", "-t", "demo-byte-bpe").stdout


def test_audit():
    rows = json.loads(run("audit", "-t", "bytes", "--format", "json").stdout)
    assert {(row["tokenizer"], row["severity"]) for row in rows} == {("bytes", "info")}
    assert rows[0]["title"] in run("audit", "-t", "bytes").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["measure", "absent.txt", "-t", "bytes"], "no file or folder 'absent.txt'"),
        (["measure", "-t", "bytes", "--unit", "word"], "'word' is not one of"),
        (["measure", "-t", "bytes"], "stdin, line 1: the byte 0xFF"),
        (["tokenize", "-t", "bytes"], "Standard input is not UTF-8"),
        (["tokenize", "Hi"], "Missing option '-t'"),
        (["diff", "-t", "bytes"], "Give two tokenizers"),
        (["audit", "-t", "./absent.json"], "absent.json"),
        (["count"], "No such command"),
    ],
)
def test_an_error_is_one_line(arguments, message):
    result = run(*arguments, input=b"\xff")
    assert result.exit_code == 2 and result.stdout == ""
    assert message in result.stderr and result.stderr.count("\n") == 1


def test_no_repeated_reading_option_is_dropped():
    command, table = ["measure", "-t", "bytes", "--read-as", "csv"], "en,de\nold,alte\n"
    result = run(*command, "--field", "en", "--field", "de", "--format", "json", input=table)
    assert {row["group"]: row["tokens"] for row in json.loads(result.stdout)} == {"en": 3, "de": 4}
    assert "once" in run(*command, "--group-by", "en", "--group-by", "de", input=table).stderr


def test_a_chart_without_a_folder_is_refused_before_the_work(tmp_path):
    result = run("measure", "-t", "bytes", "--chart", tmp_path / "none/a.pdf", input="Hi")
    assert "There is no folder" in result.stderr and not result.stdout
