"""Where a table begins and ends among the rows of a CSV file or a sheet, and its columns."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat
from typing import Any

from explorer.corpus.reading.fields import column_of, find_key, has_field, no_such_field
from explorer.corpus.reading.options import Reading

HEAD_ROWS = 30
_REMARK = re.compile(r"#.+|.+: *")
_NO_VALUE = {"", "-", "?", "na", "n/a", "#n/a", "nan", "none", "null", "unknown"}
_TOTALS = {"Total", "TOTAL", "Totals", "Grand Total", "Grand total"}

Row = Sequence[str]


def is_blank(row: Row) -> bool:
    return not any(map(str.strip, row))


def names_field(row: Row, field: str | None) -> bool:
    return field is not None and has_field(row, field)


def find_header(head: Sequence[Row], field: str | None) -> int:
    """The index of the first row that spans the table, unless the row that names the field is.

    >>> find_header([["Survey"], ["id", "type"], ["2", "text"]], "text")
    1
    """
    filled = [index for index, row in enumerate(head) if not is_blank(row)]
    widths = Counter(len(head[index]) for index in filled)
    width = max(widths, key=lambda width: (widths[width], width > 1))
    rows = [index for index in filled if len(head[index]) == width]
    used = [column for column in range(width) if any(head[i][column].strip() for i in rows)]
    # pandas leaves the heading of its index empty.
    needed = used[1:] if len(used) > 2 else used
    spanning = [i for i in filled if all(c < len(head[i]) and head[i][c].strip() for c in needed)]
    first = _first_with_names(head, filled, spanning)
    naming = next((index for index in filled if names_field(head[index], field)), first)
    if naming <= first:
        return naming
    above = [index for index in spanning if index < naming]
    is_title = len(used) == 1 and naming == first + 1
    if _are_names(head[naming]) and (is_title or _is_preamble(head, above, naming)):
        return naming
    return first


def _first_with_names(head: Sequence[Row], filled: list[int], spanning: list[int]) -> int:
    """A header may leave a column unnamed, and then the row of data below is the first to span."""
    first = (spanning or filled)[0]
    if first - 1 in filled and not _are_names(head[first]):
        above = head[first - 1]
        if _are_names(above) and sum(map(bool, above)) > 1:
            return first - 1
    return first


def _is_preamble(head: Sequence[Row], rows: list[int], header: int) -> bool:
    """Whether rows as wide as the table are still only a title, or the details of an export."""
    is_set_apart = is_blank(head[header - 1]) and not any(map(is_blank, head[header : header + 2]))
    below = [row for row in head[header + 1 :] if not is_blank(row)]
    heads_numbers = bool(below) and any(
        name.strip().lower() not in _NO_VALUE and all(map(_is_number, cells))
        for name, *cells in zip(head[header], *below, strict=False)
    )
    are_remarks = all(
        _REMARK.fullmatch(head[row][0]) or _is_spaced(head[row]) > _is_spaced(head[header])
        for row in rows
    )
    return is_set_apart or heads_numbers or are_remarks


def _are_names(row: Row) -> bool:
    return not any(map(_is_number, row))


def _is_number(cell: str) -> bool:
    return any(map(str.isdigit, cell)) and not any(map(str.isalpha, cell))


def _is_spaced(row: Row) -> bool:
    """As a sentence is after its commas."""
    return len(row) > 1 and all(cell.startswith(" ") for cell in row[1:])


def without_footer(rows: Iterable[tuple[int, Any]], *, fenced: bool) -> Iterator[tuple[int, Any]]:
    """The rows, with a last one made blank if it holds totals or ends a Markdown code block."""
    held: list[tuple[int, Any]] = []
    for number, row in rows:
        is_row = isinstance(row, list)
        if held and is_row and is_blank(row):
            held.append((number, row))
            continue
        if held:
            yield from held
            held = []
        if is_row and row and ((fenced and row == ["```"]) or _is_total(row)):
            held = [(number, row)]
        else:
            yield number, row
    yield from ((number, []) for number, _ in held)


def _is_total(row: Row) -> bool:
    return row[0] in _TOTALS and any(row[1:]) and all(map(_is_number, filter(None, row[1:])))


def columns_to_read(header: Row, below: Sequence[Row], reading: Reading | None) -> dict[str, int]:
    """Each column's name and index: all of them, or those that `reading` asks for."""
    names = [" ".join(cell.split()) for cell in header]
    if reading is None:
        return {find_key(names, name): index for index, name in enumerate(names) if name}
    example = next((row for row in below if not is_blank(row)), [])
    first_record = dict(zip(names, chain(example, repeat("")), strict=False))
    return {name: names.index(name) for name in wanted_columns(names, first_record, reading)}


def wanted_columns(names: Sequence[str], first_record: dict, reading: Reading) -> Iterator[str]:
    for path in filter(None, (reading.field, reading.group_column)):
        if (column := column_of(names, path)) is None:
            raise no_such_field(path, first_record or names, of_text=path == reading.field)
        yield column
