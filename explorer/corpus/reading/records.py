"""Records as documents: the texts at a field, and the group that a column names."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice, repeat
from typing import Any, NamedTuple

from explorer import limits
from explorer.corpus.reading.files import BLOCK_BYTES, too_long
from explorer.corpus.reading.options import Chunk, Reading
from explorer.errors import ExplorerError, FieldError
from explorer.support.text import clean

NO_GROUP = "(none)"
_CHUNK_RECORDS = 10_000


class Unreadable(Exception):
    """What is wrong with a record. The reader adds where it is."""

    fields: Sequence[str] = ()

    def at(self, where: str) -> ExplorerError:
        if not self.fields:
            return ExplorerError(f"{where}: {self}")
        error = FieldError(f"{where}: {self}")
        error.fields = self.fields
        return error


class Record(NamedTuple):
    """One whole row of a table, or why it cannot be read."""

    source: str
    line: int
    """The line on which it begins. In Parquet, a JSON list or an iterable, its number from 1."""
    fields: Mapping[Any, Any]
    problem: str | None = None


def whole_records(source: str, rows: Iterable[tuple[int, Any]]) -> Iterator[Record]:
    for number, row in rows:
        if isinstance(row, Mapping):
            yield Record(source, number, row)
        elif isinstance(row, Unreadable):
            yield Record(source, number, {}, str(row))
        elif not _is_missing(row):
            yield Record(source, number, {}, f"this is {type(row).__name__}, not a record.")


def find_key(keys: Iterable[Any], name: str) -> Any:
    """The key of this name, in any case and with any spaces around it, or None."""
    keys = list(keys)
    alike = [key for key in keys if key == name] or [
        key for key in keys if str(key).strip().casefold() == name.strip().casefold()
    ]
    if len(alike) > 1:
        raise Unreadable(f"{len(alike)} columns are named {name!r}. Rename all but one.")
    return alike[0] if alike else None


def column_of(keys: Iterable[Any], path: str) -> Any:
    """The column that a field is in, or None. A column's own name may hold a dot."""
    keys = list(keys)
    whole = find_key(keys, path)
    return find_key(keys, path.split(".")[0].split("[]")[0]) if whole is None else whole


def no_such_field(path: str, keys: Iterable[Any], *, of_text: bool = True) -> Unreadable:
    found = _fields(keys, "") if isinstance(keys, Mapping) else ((str(key), "") for key in keys)
    fields = dict(islice(found, 20))
    names = ", ".join(repr(name[:40]) for name in fields) or "none"
    error = Unreadable(
        f"there is no field {path!r}; the fields are {names}. "
        "Give one of them, among the options for reading."
    )
    texts = [name for name, value in fields.items() if of_text and isinstance(value, str)]
    error.fields = sorted(texts, key=lambda name: -len(fields[name]))
    return error


def _fields(value: Any, path: str) -> Iterator[tuple[str, Any]]:
    """The paths into a record, such as `turns[].text`, each with its first value."""
    if isinstance(value, Mapping) and value and len(path) < 40:
        for key, inner in value.items():
            yield from _fields(inner, f"{path}.{key}" if path else str(key))
    elif isinstance(value, list) and value and len(path) < 40:
        yield from _fields(value[0], f"{path}[]")
    elif path:
        yield path, value


def values_at(record: Mapping[Any, Any], path: str, *, of_text: bool = True) -> list[Any]:
    """The values at a path.

    >>> values_at({"turns": [{"text": "Hi"}, {"text": "Hello"}]}, "turns[].text")
    ['Hi', 'Hello']
    """
    if path in record:
        return [record[path]]
    if (column := column_of(record, path)) is None:
        raise no_such_field(path, record, of_text=of_text)
    values = [record[column]]
    if find_key([column], path) is None:
        for step in path.replace("[]", ".[]").split(".")[1:]:
            values = [inner for value in values for inner in _step(value, step, path)]
    return values


def _step(value: Any, step: str, path: str) -> Iterable[Any]:
    if _is_missing(value):
        return [None]
    if step == "[]" and _is_list(value):
        return value
    if step != "[]" and isinstance(value, Mapping):
        return [value[step] if step in value else value.get(find_key(value, step))]
    raise Unreadable(f"{path!r} does not fit this record. Put [] after each list, and only there.")


def _is_list(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def _is_missing(value: Any) -> bool:
    is_nan = isinstance(value, float) and value != value
    return value is None or is_nan or type(value).__name__ == "NAType"


def read_records(
    records: Iterable[tuple[int, Any]], place: str, reading: Reading
) -> Iterator[Chunk]:
    """Numbered records, or plain texts, as chunks. `place` is such as "a.csv, line"."""
    held: defaultdict[str | None, tuple[list[str], list[int]]] = defaultdict(lambda: ([], []))
    size = blanks = 0
    for seen, (number, record) in enumerate(records, 1):
        try:
            groups, values = _take_apart(record, reading)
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
        if size >= BLOCK_BYTES or seen % _CHUNK_RECORDS == 0:
            yield from (Chunk(*found, group) for group, found in held.items())
            held.clear()
            size = 0
    yield from (Chunk(*found, group) for group, found in held.items())
    yield Chunk([], [], blanks=blanks)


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


def _take_apart(record: Any, reading: Reading) -> tuple[Iterable[str | None], list[str | None]]:
    """The groups, and the texts."""
    column = reading.group_column
    if isinstance(record, Unreadable):
        raise record
    if isinstance(record, str) and not column:
        return [None], [clean(record)]
    if _is_missing(record):
        return [None], [None]
    if not isinstance(record, Mapping):
        wanted = f"a record with the field {column!r}" if column else "a text or a record"
        raise Unreadable(f"this is {type(record).__name__}, not {wanted}. Remove or convert it.")
    texts = [_text(value, reading.field) for value in values_at(record, reading.field)]
    if not column:
        return repeat(None), texts
    groups = [_group(value, column) for value in values_at(record, column, of_text=False)]
    if "[]" in column and column.rpartition("[]")[0] == reading.field.rpartition("[]")[0]:
        return groups, texts  # Of the same list, as a message's role and its content are.
    if len(groups) != 1:
        raise _several(column)
    return repeat(groups[0]), texts


def _group(value: Any, column: str) -> str:
    if _is_list(value) or isinstance(value, Mapping):
        raise _several(column)
    return NO_GROUP if _is_missing(value) else clean(str(value)).strip() or NO_GROUP


def _several(column: str) -> Unreadable:
    return Unreadable(
        f"{column!r} holds several values. Group by a field that has one for each text."
    )


def _text(value: Any, field: str) -> str | None:
    if isinstance(value, str):
        return clean(value) if value else None
    if _is_missing(value):
        return None
    if _is_list(value):
        raise Unreadable(f"{field!r} is a list. Name its items, as in {field}[] or {field}[].text.")
    if isinstance(value, Mapping):
        inner = next(iter(value), "text")
        raise Unreadable(f"{field!r} is a record. Name a field in it, as in {field}.{inner}.")
    raise Unreadable(f"{field!r} is {type(value).__name__}, not text. Name a field of text.")
