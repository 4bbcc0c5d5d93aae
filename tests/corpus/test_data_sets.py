"""Data sets as people keep them: each is read as it was meant, or refused by its cause."""

import gzip
import io
import json
import pickle
import random
import tarfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.feather
import pytest

import explorer
from explorer import limits
from explorer.corpus import Upload, documents, open_corpus
from explorer.corpus.reading import archives
from explorer.errors import ExplorerError, FieldError
from explorer.training import split
from tests.corpus.test_readers import CSV, ROWS, TEXTS, read

POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n"
BINARY = bytes(range(128)) * 20


def tarred(files, mode="w:gz"):
    with tarfile.open(fileobj=(data := io.BytesIO()), mode=mode) as archive:
        for name, content in files.items():
            (info := tarfile.TarInfo(name)).size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return data.getvalue()


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def workbook(**sheets):
    (book := openpyxl.Workbook()).remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(data := io.BytesIO())
    return data.getvalue()


def arrow_stream(frame):
    table = pa.table(frame)
    with pa.ipc.new_stream(data := io.BytesIO(), table.schema) as writer:
        writer.write_table(table, 2)
    return data.getvalue()


def feather(frame):
    pyarrow.feather.write_feather(frame, data := io.BytesIO())
    return data.getvalue()


def written(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


@pytest.mark.parametrize(
    ("lines", "fields"),
    [
        (["id,type,content", "2,text,Hello there"], ["content", "type", "id"]),
        (["id,type,content", "a,text,Hello there", "b,image,Cat"], ["content", "type", "id"]),
        (["id,type,content,", "2,text,Hello there,x"], ["content", "type", "id", ""]),
        (["Survey", "id,country,comment", "1,DE,Very good"], ["comment", "country", "id"]),
        (["Survey,,", ",,", "id,country,comment", "1,DE,Very good"], ["comment", "country", "id"]),
        (["type,content,n", "text,Hello there,NA", "image,Cat,1"], ["content", "type", "n"]),
        (["sentence", "One", "Two", "text", "Three"], ["sentence"]),
    ],
)
def test_the_header_is_neither_a_title_nor_a_row_of_data(lines, fields):
    sheet = workbook(data=[line.split(",") for line in lines])
    for name, content in ("a.csv", "\n".join(lines)), ("a.xlsx", sheet):
        with pytest.raises(FieldError, match="no field 'text'") as refusal:
            read(name, content)
        assert refusal.value.fields == list(filter(None, fields))


@pytest.mark.parametrize(
    "above",
    [
        "Notes\n",
        "Notes, as exported\n",
        "Exported:,today\n",
        "By,Ann\n\n",
        "Notes,\n,\n",
        "# a, b\n",
        "Key,Value\n",
    ],
)
def test_what_stands_above_a_narrow_table(above):
    assert read("a.csv", f"{above}id,text\n1,One\n2,Two\n") == ["One", "Two"]


@pytest.mark.parametrize(
    ("content", "options", "texts"),
    [
        ("text\nHallo, Welt\nJa; nein\n", {}, ["Hallo, Welt", "Ja; nein"]),
        ('text\nHallo, Welt\n"a, b"\n', {}, ["Hallo, Welt", "a, b"]),
        ('id,"Your\ncomment"\n1,Good\n', {"field": "Your comment"}, ["Good"]),
        ('id,"Your\ncomment"\n1,Good\n', {"field": "Your\ncomment"}, ["Good"]),
        ('"Row\nnumber",text\n1,Good\n', {}, ["Good"]),
        ("text,n\nTotal,1\nTwo,2\nTotal,3\n,\n", {}, ["Total", "Two"]),
        ("```csv\ntext\nOne\n```\n", {}, ["One"]),
        ("id,text\n1,One,\n2,Two,\n", {}, ["One", "Two"]),
        ('id,text\n1,"Dear Bob\nHi, there"\n', {}, ["Dear Bob\nHi, there"]),
        ('id\ttext\n1\t"Dear Bob\nHi"\n2\t"a, b"\n', {}, ["Dear Bob\nHi", "a, b"]),
        ('"id"\t"text"\n1\t"One"\n', {}, ["One"]),
    ],
)
def test_tables_as_people_type_them(content, options, texts):
    assert read("a.csv", content, **options) == texts


@pytest.mark.parametrize(("name", "mark"), [("a.tsv", "\t"), ("a.csv", ",")])
def test_quotes_that_may_be_text_are_asked_about(name, mark):
    content = 'id|text\n1|"Open quote\n2|middle\n3|close it"\n'.replace("|", mark)
    with pytest.raises(ExplorerError, match=r"line 2: .*quotes=False.*quotes=True"):
        read(name, content)
    assert read(name, content, quotes=False) == ['"Open quote', "middle", 'close it"']
    assert len(read(name, content, quotes=True)) == 1


def test_a_quotation_in_a_tsv_does_not_lose_its_quotes_unasked():
    with pytest.raises(ExplorerError, match="line 3: the quotes here"):
        read("a.tsv", 'id\ttext\n1\tHe said:\n2\t"Hello."\n')


TABLE = [list(ROWS), *ROWS.to_numpy().tolist()]
WRAPPED = {"version": 1, "data": ROWS.to_dict("records")}
KEPT = {
    "a.xlsx": workbook(data=TABLE),
    "notes.xlsx": workbook(notes=[["About"], ["Nothing"]], data=[["Title"], [], *TABLE], empty=[]),
    "halves.xlsx": workbook(one=TABLE[:3], two=[TABLE[0], *TABLE[3:]]),
    "a.arrow": arrow_stream(ROWS),
    "a.feather": feather(ROWS),
    "a.zip": zipped({"d/a.csv": CSV, "__MACOSX/d/._a.csv": BINARY, "d/README.md": "Hi"}),
    "book.zip": zipped({"a.xlsx": workbook(data=TABLE)}),
    "a.tgz": tarred({"./a.parquet": ROWS.to_parquet(), "./LICENSE": b"MIT"}),
    "a.tar": tarred({"a.csv.gz": gzip.compress(CSV.encode())}, "w"),
    "a.tar.zst": pa.compress(tarred({"a.arrow": arrow_stream(ROWS)}, "w"), "zstd", asbytes=True),
    "zst.tar.xz": tarred({"a.csv.zst": pa.compress(CSV.encode(), "zstd", asbytes=True)}, "w:xz"),
    "a.parquet.gz": gzip.compress(ROWS.to_parquet()),
    "indented.json": json.dumps(WRAPPED, indent=2).encode(),
    "one-line.json": json.dumps(WRAPPED).encode(),
    "jq.json": "\n".join(json.dumps(row, indent=1) for row in WRAPPED["data"]).encode(),
    "download": ROWS.to_parquet(),
}


@pytest.mark.parametrize("name", KEPT)
def test_a_table_however_it_is_kept(name, tmp_path):
    for corpus in Upload(name, KEPT[name]), written(tmp_path, {name: KEPT[name]}) / name, tmp_path:
        opened = pickle.loads(pickle.dumps(open_corpus(corpus)))
        assert list(opened) == list(opened) == TEXTS
        assert [record.fields["text"] for record in opened.records()] == TEXTS
    with pytest.raises(FieldError, match="no field 'body'"):
        read(name, KEPT[name], field="body")


@pytest.mark.parametrize("name", [name for name in KEPT if not name.endswith(".json")])
def test_a_file_cut_short_is_refused(name):
    with pytest.raises(ExplorerError, match="Could not read"):
        read(name, KEPT[name][: min(len(KEPT[name]) * 2 // 3, 600)])


def test_a_path_into_wrapped_json_still_works():
    assert read("a.json", KEPT["indented.json"], field="data[].text") == TEXTS


def test_a_workbook_gives_its_cells_as_text():
    rows = [["Your\ncomment"], [12], ["one_x000D_\ntwo"], [None], ["=1+1"]]
    assert read("a.xlsx", workbook(data=rows), field="your comment") == ["12", "one\r\ntwo"]


def test_an_archive_gives_its_files_and_not_its_headers():
    report = explorer.measure(Upload("a.tar.gz", tarred({"a.txt": b"x" * 30})), "bytes")
    assert report.to_frame()["bytes"].tolist() == [30]
    assert report.longest_documents("bytes")["source"].tolist() == ["a.tar.gz/a.txt"]


def test_an_archive_is_not_unpacked_again_for_each_file(monkeypatch, tmp_path):
    files = {f"{number}.txt": b"Text %d" % number for number in range(200)}
    path, passes, entries = written(tmp_path, {"a.tgz": tarred(files)}), [], archives._entries
    monkeypatch.setattr(archives, "_entries", lambda file: passes.append(1) or entries(file))
    assert list(documents(path)) == [content.decode() for content in files.values()]
    assert len(passes) == 2
    with ThreadPoolExecutor(2) as pool:
        shared = explorer.measure(path, "bytes", executor=pool)
    assert shared.to_frame().equals(explorer.measure(path, "bytes").to_frame())


def test_a_link_in_an_archive_is_not_followed(tmp_path):
    written(tmp_path, {"secret.txt": b"Secret"})
    with tarfile.open(tmp_path / "a.tar", "w") as archive:
        link = tarfile.TarInfo("link.txt")
        link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path / "secret.txt")
        archive.addfile(link)
    with pytest.raises(ExplorerError, match=r"no files of text, only .*link\.txt"):
        open_corpus(tmp_path / "a.tar")


@pytest.mark.parametrize("name", ["a.zip", "a.tgz", "a.xlsx"])
def test_the_upload_limit_is_on_what_an_archive_unpacks_to(name, monkeypatch):
    monkeypatch.setattr(limits, "CORPUS_UPLOAD_BYTES", 100_000)
    data = (tarred if name == "a.tgz" else zipped)({"a.txt": b"a" * 200_000})
    with pytest.raises(ExplorerError, match="unpacks to more than the limit"):
        open_corpus(Upload(name, data))


def test_a_path_is_checked_before_it_is_read(tmp_path):
    def refuse(path):
        raise ExplorerError("Not shared")

    with pytest.raises(ExplorerError, match="Not shared"):
        open_corpus(written(tmp_path, {"a.parquet": POINTER}), check_path=refuse)


@pytest.mark.parametrize(
    ("data", "others"),
    [
        (
            {"data/train.parquet": ROWS.to_parquet()},
            {"README.md": b"# Card", "LICENSE": b"MIT", "loader.py": b"import datasets"},
        ),
        (
            {"train/data-00000-of-00001.arrow": arrow_stream(ROWS)},
            {
                "dataset_dict.json": b'{"splits": ["train"]}',
                "train/dataset_info.json": b'{\n "features": {}\n}',
                "train/state.json": b'{\n "_data_files": []\n}',
                "train/cache-0123456789abcdef.arrow": arrow_stream(ROWS),
            },
        ),
        (
            {"a.csv": CSV.encode()},
            {
                "dataset_infos.json": b"{}",
                "Thumbs.db": b"\xd0\xcf\x11\xe0",
                "desktop.ini": "[Shell]".encode("utf-16"),
                "~$a.xlsx": b"Ann",
                "weights.npy": BINARY,
                "a.zip": zipped({"a.csv": CSV}),
            },
        ),
    ],
    ids=["repository", "save_to_disk", "desktop"],
)
def test_a_folder_gives_its_data_alone_and_names_the_rest(data, others, tmp_path):
    opened = open_corpus(written(tmp_path, data | others))
    assert list(opened) == TEXTS and sorted(opened.left_out) == sorted(others)
    assert f"not data: {opened.left_out[0]}" in " ".join(explorer.measure(opened, "bytes").notes)


def test_a_readme_among_pages_of_documentation_is_data(tmp_path):
    written(tmp_path, {"README.md": b"One", "guide.md": b"Two", "LICENSE": b"MIT"})
    assert list(documents(tmp_path)) == ["One", "Two"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", POINTER, "Git LFS pointer"),
        ("a.parquet", POINTER, "Git LFS pointer"),
        ("a.txt", BINARY, "binary file"),
        ("a.dat", random.Random(0).randbytes(5000), "binary file"),
        ("a.txt.gz", gzip.compress(BINARY), "binary file"),
        ("a.pdf", b"%PDF-1.4\n1 0 obj", "is a PDF"),
        ("a.docx", zipped({"word/document.xml": "<w/>"}), "binary file"),
        ("a.xls", b"\xd0\xcf\x11\xe0", "old or locked Office file"),
        ("a.txt", "Text".encode("utf-16"), "is UTF-16"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_text_is_refused_by_its_cause(name, content, cause):
    with pytest.raises(ExplorerError, match=cause):
        read(name, content)


def test_a_pointer_in_a_folder_is_not_passed_over(tmp_path):
    with pytest.raises(ExplorerError, match=r"train\.parquet is a Git LFS pointer"):
        open_corpus(written(tmp_path, {"train.parquet": POINTER, "a.txt": b"Text"}))


def test_a_stray_control_character_is_text():
    assert read("a.txt", "a\0b \x1b[1m") == ["a\0b \x1b[1m"]


def test_names_of_files_are_not_measured_as_texts(tmp_path, monkeypatch):
    monkeypatch.chdir(written(tmp_path, {"en.txt": b"One", "de.txt": b"Eins", "docs/a": b"a"}))
    for names in ["en.txt", "de.txt"], ("en.txt", "typo.txt"), iter(["en.txt"]), {"a": ["en.txt"]}:
        with pytest.raises(ExplorerError, match=r"Path\('en\.txt'\)"):
            explorer.measure(names, "bytes")
    assert list(documents([{"text": "en.txt"}])) == ["en.txt"]
    assert list(documents(["docs", "words", ".", "~x", "a\0"])) == [
        "docs",
        "words",
        ".",
        "~x",
        "a\0",
    ]
    Path("list").write_text("en.txt\n" * 30)
    assert explorer.measure(split(Path("list"), unit="line")[1], "bytes").groups == ["all"]


def test_a_record_without_the_field_is_left_out_and_named():
    lines = b'{"id": 1}\n{"text": "a"}\n{"text": "b", "lang": "en"}\n{"text": "c", "lang": "en"}'
    lines += b'\n{"text": "d", "lang": "en"}'
    report = explorer.measure(Upload("a.jsonl", lines), "bytes", group_by="lang")
    assert report.to_frame().set_index("group")["documents"].to_dict() == {"(none)": 1, "en": 3}
    assert "Left out for having no field 'text': a.jsonl, line 1." in report.notes


def test_the_wrong_field_is_refused_without_reading_everything():
    endless = iter(lambda: {"body": "a"}, None)
    with pytest.raises(FieldError, match="item 1: there is no field 'text'"):
        list(documents(endless))


@pytest.mark.parametrize("field", ["messages[].content", "messages[].content[].text"])
def test_chats_that_mix_strings_and_lists_of_parts(field):
    parts = [{"type": "image_url", "image_url": "a.png"}, {"type": "text", "text": "What is it?"}]
    chat = {"messages": [{"content": parts}, {"content": "A cat."}]}
    assert read("a.jsonl", json.dumps(chat), field=field) == ["What is it?", "A cat."]


def test_a_list_of_messages_is_one_record():
    chat = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Yo"}]
    one, two = json.dumps(chat), json.dumps([chat, chat], indent=1)
    for content, count in (one, 1), (f"{one}\n{one}", 2), (two, 2):
        found = open_corpus(Upload("a.json", content.encode())).records()
        assert [record.fields for record in found] == [{"messages": chat}] * count


def test_a_broken_first_line_does_not_spoil_the_rest():
    found = open_corpus(Upload("a.jsonl", b'{"a": 1,\n{"a": 2}\n')).records()
    assert [(bool(each.problem), each.fields) for each in found] == [(True, {}), (False, {"a": 2})]


def test_a_group_is_one_however_its_accents_are_stored():
    rows = pd.DataFrame({"text": ["a", "b"], "lang": ["é", "e\u0301"]})
    assert explorer.measure(rows, "bytes", group_by="lang").groups == ["é"]


@pytest.mark.parametrize("lines", [40, 30_000])
def test_a_file_sorted_by_language_is_held_out_evenly(lines):
    words = "one two three", "eins zwei drei", "하나 둘 셋"
    text = "".join(f"{word} {number}\n" for word in words for number in range(lines))
    kept, held = split(Upload("a.txt", text.encode()))
    held = "".join(held["all"])
    assert [held.count(word) / lines for word in words] == pytest.approx([0.1] * 3, abs=0.03)
    assert sorted(("".join(kept) + held).splitlines()) == sorted(text.splitlines())


def test_translations_side_by_side_are_a_group_a_field():
    pairs = [{"en": "a" * n, "de": "b" * 2 * n} for n in range(1, 13)]
    pairs[0]["en"] = pairs[1]["de"] = ""
    table = Upload("pairs.csv", pd.DataFrame(pairs).to_csv(index=False).encode())
    frame = explorer.measure(table, "bytes", field=["en", "de"]).to_frame()
    assert frame[["group", "tokens", "premium"]].to_numpy().tolist() == [
        ["en", 77, 1],
        ["de", 152, 2],
    ]
    nested = [{"translation": {"en": "old", "de": "alt"}}]
    fields = ["translation.en", "translation.de"]
    assert dict(open_corpus(nested, field=fields).grouped()) == {fields[0]: "old", fields[1]: "alt"}
    pooled = open_corpus(nested, field=fields, group_by="all")
    assert list(pooled.grouped()) == [("all", "old"), ("all", "alt")]
    for once_or_plain in iter(nested), Upload("a.txt", b"old"):
        with pytest.raises(ExplorerError, match="Several fields need a table"):
            open_corpus(once_or_plain, field=fields)


def test_what_spark_writes(tmp_path):
    words = {"en": "old", "pt BR": "velhos"}
    rows = [{"lang": lang, "text": word * n} for lang, word in words.items() for n in range(1, 13)]
    pd.DataFrame(rows).to_parquet(tmp_path, partition_cols=["lang"])
    (tmp_path / "_SUCCESS").touch()
    (tmp_path / "SHA256SUMS").write_text("4d7a  part-0.parquet\n")
    assert open_corpus(tmp_path).left_out == ("SHA256SUMS", "_SUCCESS")
    frame = explorer.measure(tmp_path, "bytes", group_by="lang").to_frame()
    assert frame[["group", "tokens", "premium"]].to_numpy().tolist() == [
        ["en", 234, 1],
        ["pt BR", 468, 2],
    ]
