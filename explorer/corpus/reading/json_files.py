"""JSON Lines, and JSON that is one list or one record."""

import io
import json
import re
from collections.abc import Iterable
from itertools import chain
from typing import Any

from explorer import limits
from explorer.corpus.reading.fields import Unreadable, has_field
from explorer.corpus.reading.files import Stream
from explorer.corpus.reading.options import NumberedRows, Reading
from explorer.corpus.reading.plain import numbered_lines
from explorer.corpus.reading.records import is_chat
from explorer.errors import explained

_WRAPPERS = {"data", "rows", "records", "examples", "instances", "items"}
_BLANK = re.compile(r"\s*")
_RECORDS_OR_TEXT = "Write one record a line, or read the file as text."
_ONLY_RECORDS = "Records are needed: write one a line, or give a table such as CSV."


def json_rows(stream: Stream, reading: Reading, *, whole: bool) -> tuple[NumberedRows, str]:
    """The rows, and what their numbers count."""
    lines, head, filled = iter(numbered_lines(stream)), [], []
    for number, line in lines:
        head.append((number, line))
        if line.strip():
            filled.append(line.strip())
            if len(filled) == 2:
                break
    field = None if whole else reading.field
    if _begins_a_longer_value(filled):
        values = _values(stream.file.name, chain(head, lines), whole)
    elif len(filled) == 1 and _holds_many(value := _parsed(filled[0]), field):
        values = [value]
    else:
        return _line_by_line(chain(head, lines), whole), "line"
    if len(values) == 1:
        values = [_unwrapped(values[0], field)]
    return enumerate((row for value in values for row in _rows_in(value, whole)), 1), "record"


def _begins_a_longer_value(lines: list[str]) -> bool:
    """As against JSON Lines whose first line is broken."""
    if len(lines) < 2 or lines[0][0] not in "[{" or not isinstance(_parsed(lines[0]), Unreadable):
        return False
    return lines[0][-1] in "[{" or isinstance(_parsed(lines[1]), Unreadable)


def _values(name: str, lines: Iterable[tuple[int, str]], whole: bool) -> list[Any]:
    """One value over many lines, as an indent writes it, or several as jq does. It is read whole."""
    held, remedy = io.StringIO(), "Write one record a line, which has no limit."
    for _, line in lines:
        held.write(line + "\n")
        limits.check(held.tell(), limits.DOCUMENT_BYTES, name, "characters or more", remedy)
    text, end, values, decoder = held.getvalue().rstrip(), 0, [], json.JSONDecoder()
    remedy = "Mend it." if whole else "Mend it, or read the file as text."
    with explained(f"{name} is not whole JSON", remedy):
        while end < len(text):
            blank: Any = _BLANK.match(text, end)
            value, end = decoder.raw_decode(text, blank.end())
            values.append(value)
    return values


def _line_by_line(lines: Iterable[tuple[int, str]], whole: bool) -> NumberedRows:
    for number, line in lines:
        value = _parsed(line) if line.strip() else None
        if isinstance(value, Unreadable):
            yield number, Unreadable(f"{value} {_ONLY_RECORDS if whole else _RECORDS_OR_TEXT}")
        elif isinstance(value, list):
            yield from ((number, row) for row in _rows_in(value, whole))
        else:
            yield number, value


def _parsed(line: str) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "too large or too deeply nested")
        return Unreadable(f"this is not one whole JSON value ({cause}).")


def _holds_many(value: Any, field: str | None) -> bool:
    return isinstance(_unwrapped(value, field), list)


def _unwrapped(value: Any, field: str | None) -> Any:
    """The list in `{"data": […]}`, if the field is in its records and not beside it."""
    if not isinstance(value, dict) or (field and has_field(value, field)):
        return value
    lists = [
        inner
        for key, inner in value.items()
        if isinstance(inner, list) and inner and isinstance(inner[0], dict | list)
        if (_have(inner[:100], field) if field else key.casefold() in _WRAPPERS)
    ]
    return lists[0] if len(lists) == 1 else value


def _have(records: list[Any], field: str) -> bool:
    return any(isinstance(record, dict) and has_field(record, field) for record in records)


def _rows_in(value: Any, whole: bool) -> list[Any]:
    """A list's items. Read whole, a list of messages is one conversation."""
    return value if isinstance(value, list) and not (whole and is_chat(value)) else [value]
