"""The sheets of an Excel workbook."""

import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from explorer.corpus.reading.fields import Unreadable
from explorer.corpus.reading.files import CorpusFile, Stream, check_upload_size
from explorer.corpus.reading.headers import (
    HEAD_ROWS,
    Row,
    columns_to_read,
    find_header,
    is_blank,
    names_field,
    without_footer,
)
from explorer.corpus.reading.options import NumberedRows, Reading
from explorer.errors import explained


def data_sheets(file: CorpusFile, reading: Reading) -> tuple[list[CorpusFile], list[str]]:
    """The sheets that have the field, or else those like the fullest, and the names of the rest."""
    with file.opened() as stream, _workbook(stream) as book:
        shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        heads = {sheet.title: head for sheet in shown if (head := _head(_rows(sheet)))}
        titles = [sheet.title for sheet in book.worksheets]
    if not heads:
        return [], [file.name]
    headers = {title: head[find_header(head, reading.field)] for title, head in heads.items()}
    fullest = max(heads, key=lambda title: sum(map(bool, chain.from_iterable(heads[title]))))
    chosen = [title for title, header in headers.items() if names_field(header, reading.field)]
    chosen = chosen or [title for title, header in headers.items() if header == headers[fullest]]
    others = [f"{file.name}/{title}" for title in titles if title not in chosen]
    if len(chosen) == 1:
        return [replace(file, sheet=chosen[0])], others
    size = file.size // len(chosen)
    return [replace(file, name=f"{file.name}/{t}", size=size, sheet=t) for t in chosen], others


def sheet_rows(stream: Stream, reading: Reading, *, whole: bool) -> NumberedRows:
    with _workbook(stream) as book:
        rows = _rows(book[stream.file.sheet])
        head = _head(rows)
        at = find_header(head, None if whole else reading.field)
        try:
            columns = columns_to_read(head[at], head[at + 1 :], None if whole else reading)
        except Unreadable as error:
            raise error.at(f"{stream.file.name}, row {at + 1}") from None
        yield from ((number, None) for number in range(1, at + 1))
        body = enumerate(chain(head[at + 1 :], rows), at + 2)
        for number, row in without_footer(body, fenced=False):
            cells = {key: row[index] if index < len(row) else "" for key, index in columns.items()}
            yield number, None if is_blank(row) else cells


@contextmanager
def _workbook(stream: Stream) -> Iterator[Any]:
    import openpyxl

    file = stream.file
    with explained(f"Could not read {file.name} as a workbook", "Check that the file is whole."):
        data = stream.seekable()
        with zipfile.ZipFile(data) as parts:
            check_upload_size(sum(part.file_size for part in parts.infolist()), file)
        with warnings.catch_warnings(action="ignore"):  # They are about styles.
            book = openpyxl.load_workbook(data, read_only=True, data_only=True, keep_links=False)
        with closing(book):
            yield book


def _rows(sheet: Any) -> Iterator[Row]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # Some programs state a smaller range than they fill.
    for row in sheet.iter_rows(values_only=True):
        yield ["" if cell is None else unescape(str(cell)) for cell in row]


def _head(rows: Iterator[Row]) -> list[Row]:
    """The first rows at one width, or nothing if they are blank."""
    head = list(islice(rows, HEAD_ROWS))
    if all(map(is_blank, head)):
        return []
    width = max(map(len, head))
    return [[*row, *[""] * (width - len(row))] for row in head]
