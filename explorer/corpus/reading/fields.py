"""Finding a field in a record, by its name or by a path such as `turns[].text`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from explorer.errors import ExplorerError, FieldError


class Unreadable(Exception):
    """What is wrong with a record. The reader adds where it is."""

    fields: Sequence[str] = ()

    def at(self, where: str) -> ExplorerError:
        if not self.fields:
            return ExplorerError(f"{where}: {self}")
        error = FieldError(f"{where}: {self}")
        error.fields = self.fields
        return error


def find_key(keys: Iterable[Any], name: str) -> Any:
    """The key of this name, in any case and with any spaces around it, or None."""
    keys = list(keys)
    alike = [key for key in keys if key == name] or [
        key for key in keys if _bare(key) == _bare(name)
    ]
    if len(alike) > 1:
        raise Unreadable(f"{len(alike)} columns are named {name!r}. Rename all but one.")
    return alike[0] if alike else None


def _bare(name: Any) -> str:
    return " ".join(str(name).split()).casefold()


def column_of(keys: Iterable[Any], path: str) -> Any:
    """The column that a field is in, or None. A column's own name may hold a dot."""
    keys = list(keys)
    whole = find_key(keys, path)
    return find_key(keys, path.split(".")[0].split("[]")[0]) if whole is None else whole


def has_field(keys: Iterable[Any], path: str) -> bool:
    return any(column_of([key], path) is not None for key in keys)


def no_such_field(path: str, keys: Iterable[Any], *, of_text: bool = True) -> Unreadable:
    found = _fields(keys, "") if isinstance(keys, Mapping) else ((str(key), "") for key in keys)
    fields = dict(islice(found, 20))
    names = ", ".join(repr(name[:40]) for name in fields) or "none"
    remedy = "Name the one to read as the field." if of_text else "Group by one of them."
    error = Unreadable(f"there is no field {path!r}; the fields are {names}. {remedy}")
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


def values_at(record: Mapping[Any, Any], path: str) -> list[Any] | None:
    """The values at a path, or None if the record lacks its column.

    >>> values_at({"turns": [{"text": "Hi"}, {"text": "Hello"}]}, "turns[].text")
    ['Hi', 'Hello']
    """
    if path in record:
        return [record[path]]
    if (column := column_of(record, path)) is None:
        return None
    if find_key([column], path) is not None:
        return [record[column]]
    return list(_follow(record[column], path.replace("[]", ".[]").split(".")[1:], path))


def _follow(value: Any, steps: list[str], path: str) -> Iterator[Any]:
    # Where some messages are lists of parts, a string stands for a list of one.
    if not steps or (isinstance(value, str) and steps in (["[]"], ["[]", "text"])):
        yield value
    elif is_missing(value):
        yield None
    elif steps[0] == "[]" and is_list(value):
        for item in value:
            yield from _follow(item, steps[1:], path)
    elif steps[0] != "[]" and isinstance(value, Mapping):
        key = steps[0] if steps[0] in value else find_key(value, steps[0])
        yield from _follow(value.get(key), steps[1:], path)
    else:
        raise Unreadable(
            f"{path!r} does not fit this record. Put [] after each list, and only there."
        )


def is_list(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def is_missing(value: Any) -> bool:
    is_nan = isinstance(value, float) and value != value
    return value is None or is_nan or type(value).__name__ == "NAType"
