import bz2
import gzip
import json
import lzma
import pickle

import pandas as pd
import pyarrow as pa
import pytest

from explorer import limits
from explorer.corpus import Upload, documents, open_corpus, sample
from explorer.errors import ExplorerError

TEXTS = ["null", "NA", 'She said "no, thanks"; twice', " né\u2028e ", "007"]
ROWS = pd.DataFrame({"id": range(5), "text": TEXTS, "lang": ["a", "b", "a", "b", "a"]})
CSV = ROWS.to_csv(index=False)


def read(name, content, **options):
    data = content.encode() if isinstance(content, str) else content
    return list(documents(Upload(name, data), **options))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", CSV),
        ("A.CSV", "\ufeff" + CSV.replace("\n", "\r\n")),
        ("a.csv", CSV.replace("\n", "\r")),
        ("a.csv", ROWS.to_csv(index=False, sep=";")),
        ("a.csv", "sep=;\n" + ROWS.to_csv(index=False, sep=";")),
        ("a.csv", CSV.replace("\n", "\n\n,,\n")),
        ("a.csv", CSV.replace("text", " Text ")),
        (
            "a.csv",
            CSV.replace(",", ", ").replace(",  ", ", ").replace(" né\u2028e ", '" né\u2028e "'),
        ),
        ("a.csv", "Our text, as exported\n\n" + CSV),
        ("a.csv", ROWS[["text"]].to_csv(index=False)),
        ("a.tsv", ROWS.to_csv(index=False, sep="\t")),
        ("a.csv.gz", gzip.compress(CSV.encode())),
        ("a.csv.bz2", bz2.compress(CSV.encode())),
        ("a.csv.xz", lzma.compress(CSV.encode())),
        ("a.csv.zst", pa.compress(CSV.encode(), "zstd", asbytes=True)),
        ("a.jsonl", ROWS.to_json(orient="records", lines=True, force_ascii=False)),
        ("a.jsonl", "\ufeff" + "\r\n\r\n".join(json.dumps({"TEXT": text}) for text in TEXTS)),
        ("a.json", ROWS.to_json(orient="records")),
        ("a.parquet", ROWS.to_parquet()),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 12 else "",
)
def test_a_table_gives_the_same_texts_however_it_was_saved(name, content):
    assert read(name, content) == TEXTS
    assert not isinstance(content, str) or read("input", content, read_as=_format(name)) == TEXTS


def _format(name):
    return {"csv": "csv", "tsv": "tsv"}.get(name.lower()[-3:], "jsonl")


@pytest.mark.parametrize(
    "corpus",
    [TEXTS, ROWS, ROWS["text"], pa.array(TEXTS), pa.table(ROWS), ROWS.to_dict("records")],
    ids=type,
)
def test_data_in_memory(corpus):
    assert list(documents(corpus)) == list(documents({"g": corpus})) == TEXTS


def test_a_generator_loses_no_item_to_the_look_at_its_first():
    assert list(documents(text for text in TEXTS)) == TEXTS


def test_nested_fields():
    rows = [{"turns": [{"text": "a"}, {"text": None}, {"text": "b"}], "meta": {"lang": "x"}}]
    options = {"field": "turns[].text", "group_by": "meta.lang"}
    parquet = Upload("a.parquet", pd.DataFrame(rows).to_parquet())
    for corpus in rows, parquet, Upload("a.jsonl", json.dumps(rows[0]).encode()):
        assert list(open_corpus(corpus, **options).grouped()) == [("x", "a"), ("x", "b")]


def test_units():
    text = "\ufeffone\r\ntwo\x0c\r\n \r\n\r\nthree\r\n"
    assert read("a.txt", text) == [text[1:]]
    assert read("a.txt", text, unit="line") == ["one", "two\x0c", "three"]
    assert read("a.txt", text, unit="paragraph") == ["one\ntwo\x0c", "three"]


def test_a_large_file_is_cut_at_line_ends_and_nothing_is_lost():
    text = "\ufeff".join(f"línea {number}\r\n" for number in range(150_000))
    parts = read("a.txt", text)
    assert len(parts) == 3 and "".join(parts) == text
    assert all(part.endswith("\r\n") and len(part.encode()) < 1_000_100 for part in parts)
    assert read("a.txt", text, unit="paragraph") == [text.replace("\r\n", "\n")[:-1]]


def test_files_of_as_many_lines_are_read_by_line_and_grouped_by_file(tmp_path):
    (tmp_path / "en.txt").write_text("a\nb\n")
    (tmp_path / "de.txt").write_text("c\n\nd")
    (tmp_path / ".hidden").write_text("e")
    (tmp_path / "logo.png").write_bytes(b"\x89PNG")
    corpus = pickle.loads(pickle.dumps(open_corpus(tmp_path)))
    assert list(corpus.grouped()) == [("de", "c"), ("de", "d"), ("en", "a"), ("en", "b")]
    assert corpus.left_out == (".hidden", "logo.png")
    (tmp_path / "en.txt").write_text("a\n")
    assert list(open_corpus(tmp_path).grouped()) == [("all", "c\n\nd"), ("all", "a\n")]


def test_files_of_one_stem_keep_their_own_groups():
    files = [Upload("train.en", b"a"), Upload("train.de", b"b")]
    assert dict(open_corpus(files).grouped()) == {"train.en": "a", "train.de": "b"}


def test_quotes_can_be_text():
    content = 'id\ttext\n1\t"No," she said\n'
    with pytest.raises(ExplorerError, match=r"line 2: .*switch quotes off"):
        read("a.tsv", content)
    assert read("a.tsv", content, quotes=False) == ['"No," she said']


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", 'id,text\n1,"two\nlines"\n2,b,c\n', "a.csv, line 4: this row has 3 cells"),
        ("a.csv", "id,text,label\n1,Hello, world,\n", "line 2: this row has 4 cells"),
        ("a.csv", "id,text,label\n1,Hello, world,\n2,Bye, now,\n", "line 2: this row has 4"),
        ("a.csv", "id,text,label\n1,a,\n2,b,c,\n3,d,e\n", "line 3: this row has 4 cells"),
        ("a.csv", 'id,text\n1,a\n2,"open\n3,c\n', "line 3: a quoted cell"),
        ("a.csv", "id;body\n1;a\n", "no field 'text'; the fields are 'id', 'body'"),
        ("a.csv", "Text,TEXT\na,b\n", "line 1: 2 columns are named 'text'"),
        ("a.txt", b"a\nb\n\xe9\n", "a.txt, line 3: the byte 0xE9 is not UTF-8"),
        ("a.jsonl", '{"text": "a"}\n\n{"text": \n', "line 3: this is not one whole JSON"),
        ("a.jsonl", '{"text": "a"}\n{"body": "b"}\n', "line 2: there is no field 'text'"),
        ("a.jsonl", '{"text": ["a"]}', r"is a list.*text\[\]"),
        ("a.jsonl", '{"text": 1}', "is int, not text"),
        ("a.jsonl", '{"a":' * 100_000, "too deeply nested"),
        ("a.parquet", "not parquet", "Could not read a.parquet as Parquet"),
        ("a.txt.gz", gzip.compress(b"abc" * 100)[:-9], "Could not read a.txt.gz"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_broken_file_is_named_with_its_line_and_cause(name, content, message):
    with pytest.raises(ExplorerError, match=message):
        read(name, content)


@pytest.mark.parametrize("corpus", ["Some text " * 99, "", 3, b"text", [1], {"a": {"b": []}}, {}])
def test_what_is_not_a_corpus(corpus):
    with pytest.raises(ExplorerError):
        list(documents(corpus))


def test_limits_apply_to_what_a_file_unpacks_to(monkeypatch, tmp_path):
    monkeypatch.setattr(limits, "DOCUMENT_BYTES", 2_000_000)
    (path := tmp_path / "a.txt.gz").write_bytes(gzip.compress(b"a\n" + b"b" * 3_000_000))
    with pytest.raises(ExplorerError, match="line 2: this document is longer"):
        list(documents(path))
    lines = gzip.compress(b"abc\n" * 1_000_000)
    with pytest.raises(ExplorerError, match="line 1: this document is longer"):
        read("a.txt.gz", lines, unit="paragraph")
    monkeypatch.setattr(limits, "CORPUS_UPLOAD_BYTES", 3_000_000)
    with pytest.raises(ExplorerError, match="unpacks to more than the limit"):
        open_corpus(Upload("a.txt.gz", lines))
    with pytest.raises(ExplorerError, match="unpacks to more than the limit"):
        read("a.parquet", pd.DataFrame({"text": ["a" * 10_000] * 1000}).to_parquet())


def test_the_sample_has_13_languages_line_for_line_and_code():
    lengths = {name: len(lines) for name, lines in sample().items()}
    assert lengths.pop("Code") and list(lengths.values()) == [16] * 13


def test_a_missing_field_is_answered_with_the_paths_that_exist():
    chat = [{"language": "ko", "turns": [{"role": "user", "text": "안녕"}]}]
    with pytest.raises(ExplorerError, match=r"'language', 'turns\[\]\.role', 'turns\[\]\.text'"):
        list(documents(chat))


def test_each_message_can_have_its_own_group():
    turns = [{"role": "user", "content": "Hi"}, {"content": None}, {"role": "bot", "content": "Yo"}]
    chat = [{"messages": turns, "tags": ["a", "b"]}]
    opened = open_corpus(chat, field="messages[].content", group_by="messages[].role")
    assert list(opened.grouped()) == [("user", "Hi"), ("bot", "Yo")]
    with pytest.raises(ExplorerError, match="several values"):
        list(open_corpus(chat, field="messages[].content", group_by="tags[]"))


@pytest.mark.parametrize("odd", [None, "\ud800", {"text": "c"}, ""])
def test_a_list_reads_as_a_generator_does(odd):
    texts = ["a"] * 10_001 + [odd, "b"]
    assert list(documents(texts)) == list(documents(iter(texts)))
    with pytest.raises(ExplorerError, match="item 10,004"):
        list(documents([*texts, 5]))


@pytest.mark.parametrize("layout", ["[\n%s,\n\n%s\n]\n", "\ufeff\r\n[%s,\r\n%s]", "[%s, %s]"])
def test_a_json_list_reads_as_json_lines_do(layout):
    records = tuple(json.dumps({"text": text}) for text in ("One\n", "Two"))
    assert list(documents(Upload("a.json", (layout % records).encode()))) == ["One\n", "Two"]


def test_a_faulty_json_list_names_the_place():
    with pytest.raises(ExplorerError, match="line 4 column 9"):
        list(documents(Upload("a.json", b'\n[\n\n{"text" 1}]')))
    with pytest.raises(ExplorerError, match="record 2: there is no field"):
        list(documents(Upload("a.json", b'[\n{"text": "a"},\n{"other": 1}]')))


def test_the_fields_on_offer_hold_text_and_the_longest_comes_first():
    chat = pd.DataFrame([{"id": 1, "lang": "en", "messages": [{"content": "Good morning"}]}])
    for upload, fields in (
        (Upload("a.csv", b"id,lang,sentence\n\n1,en,Good morning"), ["sentence", "lang", "id"]),
        (Upload("a.parquet", chat.to_parquet()), ["messages[].content", "lang"]),
    ):
        with pytest.raises(ExplorerError) as refusal:
            list(documents(upload))
        assert refusal.value.fields == fields


def test_whole_records_come_with_their_lines_and_a_bad_row_stops_nothing():
    lines = Upload("a.jsonl", b'{"a": [1]}\n\n{"a": \n5\n{"b": 2}')
    table = Upload("b.csv", b"prompt,completion\nHi,Yo\nHi, you,Yo\nA,B")
    found = list(open_corpus([lines, table]).records())
    assert [(each.source, each.line, each.fields) for each in found if not each.problem] == [
        ("a.jsonl", 1, {"a": [1]}),
        ("a.jsonl", 5, {"b": 2}),
        ("b.csv", 2, {"prompt": "Hi", "completion": "Yo"}),
        ("b.csv", 4, {"prompt": "A", "completion": "B"}),
    ]
    assert [each.line for each in found if each.problem] == [3, 4, 3]
    for corpus in ROWS, Upload("a.parquet", ROWS.to_parquet()):
        assert [each.fields for each in open_corpus(corpus).records()] == ROWS.to_dict("records")
