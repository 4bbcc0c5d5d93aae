"""JSON, JSON Lines, CSV, TSV and Parquet as numbered records."""

import csv
import io
import json
from collections.abc import Iterable, Iterator
from itertools import chain, islice, repeat
from typing import Any

from explorer import limits
from explorer.corpus.reading.files import Stream, Upload, check_upload_size
from explorer.corpus.reading.options import Chunk, Reading
from explorer.corpus.reading.plain import numbered_lines
from explorer.corpus.reading.records import Unreadable, column_of, no_such_field, read_records
from explorer.errors import ExplorerError, explained

Records = Iterator[tuple[int, Any]]

_HEADER_WITHIN_LINES = 20
_PARQUET_ROWS = 256


def read_table(stream: Stream, kind: str, reading: Reading) -> Iterator[Chunk]:
    rows, counted = table_rows(stream, kind, reading)
    return read_records(rows, f"{stream.file.name}, {counted}", reading)


def table_rows(
    stream: Stream, kind: str, reading: Reading, *, whole: bool = False
) -> tuple[Records, str]:
    """The rows, and what their numbers count."""
    name = stream.file.name
    if kind == "parquet":
        return _parquet(stream, reading, whole), "row"
    if kind in ("csv", "tsv"):
        return _separated(stream, kind, reading, whole), "line"
    lines = (each for each in numbered_lines(stream) if each[1].strip())
    head = list(islice(lines, 1))
    if head and (first := head[0][1].strip())[0] == "[" and first[-1] != "]":
        return _json_list(name, chain(head, lines)), "record"
    return _json_lines(chain(head, lines)), "line"


def _json_list(name: str, lines: Iterable[tuple[int, str]]) -> Records:
    """One list over many lines, as `json.dump` with an indent writes it. It is read whole."""
    text, reached = io.StringIO(), 1
    for number, line in lines:
        text.write("\n" * (number - reached) + line)  # So that an error names the true line.
        reached = number
        remedy = "Write one record a line, which has no limit."
        limits.check(text.tell(), limits.DOCUMENT_BYTES, name, "characters or more", remedy)
    with explained(f"{name} is not one whole JSON list", "Mend it, or read the file as text."):
        return enumerate(json.loads(text.getvalue()), 1)


def _json_lines(lines: Iterable[tuple[int, str]]) -> Records:
    for number, line in lines:
        try:
            record = json.loads(line)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "too large or too deeply nested")
            record = Unreadable(
                f"this is not one whole JSON value ({cause}). "
                "Write one record a line, or read the file as text."
            )
        for item in record if isinstance(record, list) else [record]:
            yield number, item


def _separated(stream: Stream, kind: str, reading: Reading, whole: bool) -> Records:
    """By Python's reader, which unlike pyarrow's and pandas' knows lines and refuses open quotes."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.DOCUMENT_BYTES))
    lines = (line for _, text in stream.blocks() for line in io.StringIO(text, newline=""))
    head = list(islice(lines, _HEADER_WITHIN_LINES))
    if not "".join(head).strip():
        return
    quoting: Any = csv.QUOTE_MINIMAL if reading.quotes else csv.QUOTE_NONE
    number = 1
    try:
        above, separator, header = _find_header(
            head, "\t,;|" if kind == "tsv" else ",;\t|", None if whole else reading.field
        )
        number = above + 1
        columns = {
            key: header.index(key) for key in (header if whole else _columns(header, reading))
        }
        body = chain(head[above + 1 :], lines)
        padded = head[above].count(separator) == head[above].count(separator + " ") > 0
        rows = csv.reader(
            body, delimiter=separator, quoting=quoting, strict=True, skipinitialspace=padded
        )
        yield from ((line, None) for line in range(1, number))
        number += 1
        for row in rows:
            if not any(map(str.strip, row)):
                yield number, None
            elif len(row) <= max(columns.values()) or any(row[len(header) :]):
                yield (
                    number,
                    Unreadable(
                        f"this row has {len(row)} cells and the header has {len(header)}. Put each "
                        f"text that holds {separator!r} or a line break in double quotes."
                    ),
                )
            else:
                yield number, {key: row[index] for key, index in columns.items()}
            number = above + 2 + rows.line_num
    except csv.Error as error:
        raise ExplorerError(
            f"{stream.file.name}, line {number:,}: a quoted cell does not end as it should "
            f"({error!s}). Double the quotes inside it, or switch quotes off if they are text."
        ) from error
    except Unreadable as error:
        raise error.at(f"{stream.file.name}, line {number:,}") from None


def _find_header(head: list[str], separators: str, field: str | None) -> tuple[int, str, list[str]]:
    """The first line that names the field, and the separator that cuts it into the most cells."""
    first = None
    for above, line in enumerate(head):
        cuts = [
            (above, mark, next(csv.reader([line], delimiter=mark, skipinitialspace=True), []))
            for mark in separators
        ]
        cuts.sort(key=lambda cut: -len(cut[2]))
        for cut in cuts:
            if column_of(cut[2], field) is not None if field else len(cut[2]) > 1:
                return cut
        first = first or (cuts[0] if line.strip() else None)
    above, mark, names = first or (0, ",", [])
    example = next(filter(None, csv.reader(head[above + 1 :], delimiter=mark)), [])
    raise no_such_field(field or "", dict(zip(names, chain(example, repeat("")), strict=False)))


def _columns(names: list[str], reading: Reading) -> Iterator[str]:
    for path in filter(None, (reading.field, reading.group_column)):
        if (column := column_of(names, path)) is None:
            raise no_such_field(path, names, of_text=path == reading.field)
        yield column


def _parquet(stream: Stream, reading: Reading, whole: bool) -> Records:
    import pyarrow.parquet

    name, size, number = stream.file.name, 0, 1
    with explained(f"Could not read {name} as Parquet", "Check that the file is whole."):
        table = pyarrow.parquet.ParquetFile(
            stream.unpacked, buffer_size=limits.MB, pre_buffer=False
        )
        uploaded = isinstance(stream.file.content, Upload)
        if uploaded:
            groups = map(table.metadata.row_group, range(table.num_row_groups))
            check_upload_size(sum(group.total_byte_size for group in groups), name)
        names = table.schema_arrow.names
        try:
            if not whole and table.metadata.num_rows and column_of(names, reading.field) is None:
                raise no_such_field(reading.field, next(table.iter_batches(1)).to_pylist()[0])
            columns = names if whole else list(set(_columns(names, reading)))
        except Unreadable as error:
            raise error.at(name) from None
    batches = table.iter_batches(_PARQUET_ROWS, columns=columns, use_threads=False)
    while True:
        with explained(f"Could not read {name} from row {number:,}", "Check that it is whole."):
            if (batch := next(batches, None)) is None:
                return
            size += batch.nbytes
            if uploaded:  # A value that repeats is stored once, so the stated size can be far less.
                check_upload_size(size, name)
            rows = batch.to_pylist()
        yield from enumerate(rows, number)
        number += len(rows)
