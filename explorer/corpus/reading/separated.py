"""CSV and TSV, by Python's reader, which unlike pyarrow's and pandas' knows lines and refuses open quotes."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from explorer import limits
from explorer.corpus.reading.fields import Unreadable
from explorer.corpus.reading.files import Stream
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
from explorer.errors import ExplorerError
from explorer.support.wording import counted

_HEAD_LINES = 200
_NO_SEPARATOR = "\ud800"  # UTF-8 cannot hold it, so a line of one column stays whole.


@dataclass(frozen=True)
class _Layout:
    separator: str
    header: Row
    below: Sequence[Row]
    """The first few rows of data."""
    first_line: int
    last_line: int
    """Of the header, whose cells can hold line breaks."""

    @classmethod
    def of(cls, lines: list[str], separator: str, field: str | None) -> "_Layout":
        reader = csv.reader(lines, delimiter=separator)
        numbered = [(row, reader.line_num) for row in islice(reader, HEAD_ROWS)]
        rows, ends = [row for row, _ in numbered], [0, *(end for _, end in numbered)]
        if all(map(is_blank, rows)):
            return cls(separator, [], [], 1, 0)
        at = find_header([[cell.replace('"', "") for cell in row] for row in rows], field)
        below = [row for row in rows[at + 1 :] if not is_blank(row)]
        header = csv.reader(lines[ends[at] :], delimiter=separator, skipinitialspace=True)
        return cls(separator, next(header), below, ends[at] + 1, ends[at + 1])

    def fit(self, field: str | None) -> tuple[bool, int, int]:
        width = len(self.header)
        agreeing = 1 + sum(len(row) == width for row in self.below) if width > 1 else 0
        return names_field(self.header, field), agreeing, width

    @property
    def width(self) -> int:
        """Some programs end every row but the header with a separator."""
        named = len(self.header)
        trailing = (
            len(row) == named + 1 and not row[-1] and not any(c.startswith(" ") for c in row)
            for row in self.below
        )
        return named + (len(self.below) > 1 and all(trailing))


def separated_rows(stream: Stream, reading: Reading, *, whole: bool) -> NumberedRows:
    csv.field_size_limit(max(csv.field_size_limit(), limits.DOCUMENT_BYTES))
    lines = (line for _, text in stream.blocks() for line in io.StringIO(text, newline=""))
    head = list(islice(lines, _HEAD_LINES))
    name, field = stream.file.name, None if whole else reading.field
    separators = "\t,;|" if stream.file.format == "tsv" else ",;\t|"
    layouts = [_Layout.of(head, separator, field) for separator in separators]
    if not all(layout.header for layout in layouts):
        return
    layout = max(layouts, key=lambda layout: layout.fit(field))
    try:
        columns = columns_to_read(layout.header, layout.below, None if whole else reading)
    except Unreadable as error:
        raise error.at(f"{name}, line {layout.first_line:,}") from None
    yield from ((line, None) for line in range(1, layout.first_line))
    heading = "".join(head[layout.first_line - 1 : layout.last_line])
    body = chain(head[layout.last_line :], lines)
    width, named, needed = layout.width, len(layout.header), max(columns.values())
    rows = _cells(name, body, layout, heading, reading.quotes)
    for number, row in without_footer(rows, fenced=head[0].startswith("```")):
        if isinstance(row, Unreadable):
            yield number, row
        elif is_blank(row):
            yield number, None
        elif not needed < len(row) <= width or any(row[named:]):
            yield number, _uneven(row, layout)
        else:
            yield number, {key: row[index] for key, index in columns.items()}


def _uneven(row: Row, layout: _Layout) -> Unreadable:
    return Unreadable(
        f"this row has {counted(len(row), 'cell')} and the header has {len(layout.header)}. Put each "
        f"text that holds {layout.separator!r} or a line break in double quotes."
    )


def _cells(
    name: str, lines: Iterable[str], layout: _Layout, heading: str, quotes: bool | None
) -> Iterator[tuple[int, Row | Unreadable]]:
    separator, written = layout.separator, []

    def remembered() -> Iterator[str]:
        for line in lines:
            written.append(line)
            yield line

    quoting: Any = csv.QUOTE_NONE if quotes is False else csv.QUOTE_MINIMAL
    rows = csv.reader(
        remembered(),
        delimiter=separator if len(layout.header) > 1 else _NO_SEPARATOR,
        quoting=quoting,
        strict=True,
        skipinitialspace=heading.count(separator) == heading.count(separator + " ") > 0,
    )
    is_in_doubt = quotes is None and '"' not in heading
    while True:
        number = layout.last_line + rows.line_num + 1
        written.clear()
        try:
            row: Row | Unreadable = next(rows)
        except StopIteration:
            return
        except csv.Error as error:
            row = Unreadable(
                f"a quoted cell does not end as it should ({error!s}). Double the quotes inside "
                "it, or switch quotes off if they are text."
            )
        if (
            is_in_doubt
            and '"' in written[0]
            and isinstance(row, list)
            and _may_be_text(written, row, layout)
        ):
            raise ExplorerError(
                f"{name}, line {number:,}: the quotes here may enclose a cell, or be part of the "
                "text. Say which, among the options for reading: quotes=False (--no-quotes) for "
                "text, or quotes=True (--quotes)."
            )
        yield number, row


def _may_be_text(lines: list[str], row: Row, layout: _Layout) -> bool:
    """Whether the quotes of a row make as much sense as text. Many TSV files never quote a cell."""
    is_tsv = layout.separator == "\t"
    if len(lines) == 1:
        if not is_tsv:
            return False
        # A writer that leaves the header bare would not have quoted such a cell.
        plain = lines[0].rstrip("\r\n").split("\t")
        return any(f'"{cell}"' in plain and not set(cell) & set('",') for cell in row if cell)
    rows = [line.split(layout.separator) for line in lines]
    are_rows = all(len(cells) == len(layout.header) for cells in rows)
    return are_rows and (is_tsv or all(cells[0].isdigit() for cells in rows))
