"""Records as documents: the texts at a field, and the group that a column names."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice, repeat
from typing import Any, NamedTuple

import numpy as np

from explorer import limits
from explorer.corpus.reading.fields import Unreadable, is_list, is_missing, no_such_field, values_at
from explorer.corpus.reading.files import BLOCK_BYTES, too_long
from explorer.corpus.reading.options import Chunk, Reading
from explorer.support.text import clean

NO_GROUP = "(none)"
_CHUNK_RECORDS = 10_000
_RECORDS_TO_JUDGE_BY = 1000


class Record(NamedTuple):
    """One whole row of a table, or why it cannot be read."""

    source: str
    line: int
    """The line on which it begins. In Parquet, a JSON list or an iterable, its number from 1."""
    fields: Mapping[Any, Any]
    problem: str | None = None


def whole_records(
    source: str, rows: Iterable[tuple[int, Any]], *, padded: bool
) -> Iterator[Record]:
    """Arrow's rows are `padded`: a record inside one has every key of its column, with None."""
    for number, row in rows:
        if type(row) is not dict and is_chat(row):
            row = {"messages": row}
        if padded and isinstance(row, Mapping):
            yield Record(source, number, {key: _unpadded(value) for key, value in row.items()})
        elif type(row) is dict or isinstance(row, Mapping):  # The first test is far quicker.
            yield Record(source, number, row)
        elif isinstance(row, Unreadable):
            yield Record(source, number, {}, str(row))
        elif not is_missing(row):
            yield Record(source, number, {}, f"this is {type(row).__name__}, not a record.")


def is_chat(value: Any) -> bool:
    """Whether it is a bare list of messages, which stands for a record of them."""
    first = value[0] if isinstance(value, list | np.ndarray) and len(value) else None
    return isinstance(first, dict) and ("role" in first or first.keys() >= {"from", "value"})


def _unpadded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _unpadded(inner) for key, inner in value.items() if inner is not None}
    if isinstance(value, np.ndarray):  # A data frame holds its lists as arrays.
        value = value.tolist()
    return list(map(_unpadded, value)) if isinstance(value, list) else value


class _Gaps:
    """A few records may lack a field. If half do, it is the wrong field."""

    def __init__(self, place: str, reading: Reading) -> None:
        self._place, self._field = place, reading.field
        self._counts: Counter[str] = Counter()
        self._firsts: dict[str, tuple[str, Mapping[Any, Any]]] = {}

    def note(self, path: str, number: int, record: Mapping[Any, Any]) -> list[None]:
        self._counts[path] += 1
        self._firsts.setdefault(path, (f"{self._place} {number:,}", record))
        return [None]

    def judge(self, records: int) -> None:
        for path, count in self._counts.items():
            if 2 * count >= records:
                where, record = self._firsts[path]
                raise no_such_field(path, record, of_text=path == self._field).at(where)

    def lacking(self) -> str | None:
        if not (count := self._counts[self._field]):
            return None
        others = f" and {count - 1:,} more" if count > 1 else ""
        return f"{self._firsts[self._field][0]}{others}"


def read_records(
    records: Iterable[tuple[int, Any]], place: str, reading: Reading
) -> Iterator[Chunk]:
    """Numbered records, or plain texts, as chunks. `place` is such as "a.csv, line"."""
    held: defaultdict[str | None, tuple[list[str], list[int]]] = defaultdict(lambda: ([], []))
    size = blanks = seen = 0
    gaps = _Gaps(place, reading)
    for number, record in records:
        if record is None:
            blanks += 1
            continue
        try:
            groups, values = _take_apart(number, record, reading, gaps)
        except Unreadable as error:
            raise error.at(f"{place} {number:,}") from None
        for group, text in zip(groups, values, strict=False):
            if text is None:
                blanks += 1
                continue
            if len(text) * 4 > limits.DOCUMENT_BYTES and len(text.encode()) > limits.DOCUMENT_BYTES:
                raise too_long(f"{place} {number:,}")
            texts, lines = held[group]
            texts.append(text)
            lines.append(number)
            size += len(text)
        if (seen := seen + 1) % _RECORDS_TO_JUDGE_BY == 0:
            gaps.judge(seen)
        if size >= BLOCK_BYTES or seen % _CHUNK_RECORDS == 0:
            yield from (Chunk(*found, group) for group, found in held.items())
            held.clear()
            size = 0
    gaps.judge(seen)
    yield from (Chunk(*found, group) for group, found in held.items())
    yield Chunk([], [], blanks=blanks, lacking=gaps.lacking())


def read_items(items: Iterable[Any], place: str, reading: Reading) -> Iterator[Chunk]:
    """An iterable's texts or records. A list of short, sound texts needs no look at each."""
    done = 0
    if isinstance(items, list) and not reading.group_column:
        while (texts := items[done : done + _CHUNK_RECORDS]) and _are_sound(texts):
            yield Chunk(texts, range(done + 1, done + len(texts) + 1))
            done += len(texts)
    yield from read_records(enumerate(islice(items, done, None), done + 1), place, reading)


def _are_sound(texts: list[Any]) -> bool:
    if set(map(type, texts)) != {str} or sum(map(len, texts)) > 4 * BLOCK_BYTES:
        return False
    return clean(whole := "".join(texts)) is whole


def _take_apart(
    number: int, record: Any, reading: Reading, gaps: _Gaps
) -> tuple[Iterable[str | None], list[str | None]]:
    """The groups, and the texts."""
    column = reading.group_column
    if isinstance(record, Unreadable):
        raise record
    if isinstance(record, str) and not column:
        return [None], [clean(record)]
    if is_missing(record):
        return [None], [None]
    if not isinstance(record, Mapping):
        wanted = f"a record with the field {column!r}" if column else "a text or a record"
        raise Unreadable(f"this is {type(record).__name__}, not {wanted}. Remove or convert it.")
    if (values := values_at(record, reading.field)) is None:
        values = gaps.note(reading.field, number, record)
    texts = [_text(value, reading.field) for value in values]
    if not column:
        return repeat(None), texts
    if (values := values_at(record, column)) is None:
        gaps.note(column, number, record)
        return repeat(NO_GROUP), texts
    groups = [_group(value, column) for value in values]
    if "[]" in column and column.rpartition("[]")[0] == reading.field.rpartition("[]")[0]:
        return groups, texts  # Of the same list, as a message's role and its content are.
    if len(groups) != 1:
        raise _several(column)
    return repeat(groups[0]), texts


def group_in(record: Mapping[Any, Any], column: str) -> str:
    """The one group that a record names."""
    if (values := values_at(record, column)) is None:
        raise no_such_field(column, record, of_text=False)
    return _group(values[0] if len(values) == 1 else values, column)


def _group(value: Any, column: str) -> str:
    if is_list(value) or isinstance(value, Mapping):
        raise _several(column)
    name = "" if is_missing(value) else clean(str(value)).strip()
    return unicodedata.normalize("NFC", name) or NO_GROUP


def _several(column: str) -> Unreadable:
    return Unreadable(
        f"{column!r} holds several values. Group by a field that has one for each text."
    )


def _text(value: Any, field: str) -> str | None:
    if isinstance(value, str):
        return clean(value) if value else None
    if is_missing(value):
        return None
    if is_list(value) and all(isinstance(part, Mapping) and "type" in part for part in value):
        # A message's parts, which chat templates join. Pictures and sounds have no text.
        return "".join(_text(part.get("text"), field) or "" for part in value) or None
    if is_list(value):
        raise Unreadable(f"{field!r} is a list. Name its items, as in {field}[] or {field}[].text.")
    if isinstance(value, Mapping):
        inner = next(iter(value), "text")
        raise Unreadable(f"{field!r} is a record. Name a field in it, as in {field}.{inner}.")
    raise Unreadable(f"{field!r} is {type(value).__name__}, not text. Name a field of text.")
