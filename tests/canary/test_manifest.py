"""Checking manifests."""

import gzip
import io
import json

import pytest

import explorer
from explorer import ExplorerError
from tests.canary.fixtures import ROW, loose


def line(**changes):
    row = ROW | {"text": "Hello world."} | changes
    return json.dumps({k: v for k, v in row.items() if v is not ...}, ensure_ascii=False).encode()


def check(data, name="agg2", **options):
    return explorer.check_manifest(loose(name), io.BytesIO(data), **options)


def timed(text):
    return line(text=text, timestamp="yes")


ROWS = [
    (line(), None),
    (b'{"audio_filepath": "a', ("error", "not JSON")),
    (b"[" * 100_000, ("error", "not JSON")),
    (b"[1, 2]", ("error", "not an object")),
    (line().replace(b"Hello", b"H\xe9llo"), ("error", "not UTF-8")),
    (line(target_lang=...), ("error", "missing field")),
    (line(audio_filepath=...), ("error", "missing field")),
    (line(audio_filepath=7), ("error", "not a string")),
    (line(taskname="asr", target_lang="de"), ("warning", "task and languages disagree")),
    (line(taskname="ast"), ("warning", "task and languages disagree")),
    (line(duration="2"), ("error", "bad value")),
    (line(pnc=True), ("error", "not a string")),
    (line(pnc=["yes"]), ("error", "not a string")),
    (line(text=5), ("error", "not a string")),
    (line(emotion="happy"), ("error", "bad value")),
    (line(source_lang="english"), ("error", "unknown language")),
    (line(target_lang="it"), ("error", "unknown language")),
    (line(target_lang="<|en|>"), ("error", "wrapped language")),
    (line(decodercontext="<|0|> Hello <|5|>"), ("error", "markers in the context")),
    (timed("<|0|> Hello <|900|>"), ("error", "unknown marker")),
    (line(pnc="Yes"), ("misread", "Yes for a switch")),
    (timed("<|0|> Hello big world <|12|>"), ("misread", "timestamps moved")),
    (timed("<|0|> Hello <|1|> <|2|> <|3|> <|4|>"), ("misread", "timestamps lost")),
    (timed("<|0|>Hello<|5|><|6|>world<|12|>"), ("misread", "words fused")),
    (timed("<|0|> Hello"), ("warning", "timestamp count")),
    (timed("<|5|> Hello <|0|>"), ("warning", "time runs backwards")),
    (timed("<|0|> Hello <|99|>"), ("warning", "time past the audio")),
    (timed("Hello"), ("warning", "switch and text disagree")),
    (line(text="<|0|> Hello <|5|>"), ("warning", "switch and text disagree")),
    (line(source_lang="it"), ("warning", "language not in the model")),
    (line(text="Hello 語"), ("warning", "unknown tokens")),
    (line(text=None), ("warning", "null text")),
    (line(text=" "), ("warning", "empty text")),
    (line(text=..., transcript="Hello"), ("warning", "no text")),
    (line(PNC="no"), ("warning", "ignored field")),
    (line(text=..., answer="Hello"), ("warning", "ignored field")),
    (line(_skipme=True, pnc=5), None),
    (timed("<|0|> Hello <|5|> <|6|> world <|12|>"), None),
    (line(text="Hello\u2028world"), None),
]


@pytest.mark.parametrize(("start", "end"), [(b"", b"\n"), (b"\xef\xbb\xbf", b"\r\n"), (b"", b"\r")])
def test_each_faulty_row_is_found_by_line_and_none_stops_the_rest(start, end, tmp_path):
    path = tmp_path / "train.json"
    path.write_bytes(start + end.join(row for row, _ in ROWS) + end + b" " + end)
    report = explorer.check_manifest(loose("agg2"), path, "canary2")
    expected = [[number, *found] for number, (_, found) in enumerate(ROWS, 1) if found]
    assert report.to_frame()[["line", "severity", "cause"]].values.tolist() == expected
    assert (report.rows, report.skipped, report.count("misread")) == (len(ROWS), 1, 4)
    assert report.causes()["rows"].sum() == len(expected)


def test_unknown_tokens_by_language_and_lengths():
    rows = [line(), b"", line(text="Hallo 語 Welt 語", target_lang="de"), line(text="")]
    report = check(b"\n".join(rows))
    assert report.languages().values.tolist() == [
        ["de", 1, 6, 2, 1, "'語'"],
        ["en", 2, 3, 0, 0, ""],
    ]
    assert report.lengths == {13: 1, 16: 1, 10: 1}
    assert [finding.line for finding in report.findings] == [3, 4]


def test_fields_can_be_renamed():
    data = line(text=..., answer="Hello", lang="de")
    report = check(data, text_field="answer", lang_field="lang")
    assert [finding.cause for finding in report.findings] == ["languages disagree"]


def test_a_unified_tokenizer_leaves_timestamps_where_they_are():
    report = check(timed("<|0|> Hello big world <|12|>"), "unified")
    assert report.to_frame().empty and report.causes().empty


def test_a_unified_tokenizer_would_spell_out_a_timestamp_that_it_lacks():
    report = check(line(text="<|0|> Hello <|900|>", timestamp="yes", duration=80), "unified")
    assert "unknown marker" in [finding.cause for finding in report.findings]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"\n", "is empty"),
        (line().decode().encode("utf-16"), "UTF-16"),
        (gzip.compress(line(), mtime=0), "gzipped"),
    ],
    ids=["empty", "utf-16", "gzip"],
)
def test_files_that_are_no_manifest(data, message):
    with pytest.raises(ExplorerError, match=message):
        check(data)


def test_a_missing_file(tmp_path):
    with pytest.raises(ExplorerError, match=r"Could not read absent\.json"):
        explorer.check_manifest("demo-canary", tmp_path / "absent.json")


def test_unknown_characters_are_named():
    report = check(b"\n".join([line(text="Hello 出口"), line(text="口")]))
    assert report.findings[0].detail.endswith("No token for '出' '口'.")
    assert report.languages()["unknown_characters"].tolist() == ["'口' '出'"]


def test_every_fault_of_a_row_is_given():
    row = line(duration=0, source_lang="english", pnc=True, itn="Yes", emotion="glad", text="語")
    assert [(f.cause, f.detail.split()[0]) for f in check(row).findings] == [
        ("bad value", "duration"),
        ("bad value", "emotion"),
        ("unknown language", "source_lang"),
        ("not a string", "pnc"),
        ("Yes for a switch", "itn"),
        ("unknown tokens", "Unknown"),
    ]
    assert not check(row).lengths


def test_a_faulty_field_brings_no_findings_about_its_stand_in():
    report = check(line(target_lang=5, taskname="ast", timestamp=True, text="<|0|> Tür <|5|>"))
    assert [finding.detail.split()[0] for finding in report.findings] == [
        "target_lang",
        "timestamp",
    ]


@pytest.mark.parametrize("name", ["agg2", "unified"])
def test_an_unknown_marker_is_named(name):
    assert "<|foo|>" in check(line(text="Hello <|foo|>"), name).findings[0].detail
