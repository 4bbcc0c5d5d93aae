"""Frames for people to read, and frames as files."""

from __future__ import annotations

import io
import json
from collections.abc import Callable
from functools import cache, partial
from typing import TYPE_CHECKING, Any

import regex

if TYPE_CHECKING:
    import pandas as pd

_UNSEEN = regex.compile(r"[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}␣]")
_MARKS = {" ": "␣", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
# Spreadsheets run the first kind as formulas, and pandas reads the second as missing values.
_MISREAD = regex.compile(
    r"\s*[=+\-@＝＋－＠].*|['\t\r].*|(#?N/?A|#N/A N/A|<NA>|NaN|NULL|None|1\.#(IND|QNAN))",
    regex.I | regex.S,
)


def visible(text: str) -> str:
    r"""A token or a short text with nothing unseen: a space is `␣`, the rest are as `\u200b`."""
    return _UNSEEN.sub(lambda m: _MARKS.get(m[0]) or m[0].encode("unicode_escape").decode(), text)


def for_display(frame: pd.DataFrame, *, exact: tuple[str, ...] = ()) -> pd.DataFrame:
    """Bytes as hex and lists joined, with the text of lists and `exact` columns made visible."""

    def cell(value: Any) -> Any:
        if isinstance(value, list):
            return " │ ".join(visible(str(item)) for item in value)
        return value.hex(" ") if isinstance(value, bytes) else value

    shown = _map_objects(frame, cell)
    return shown.assign(**{c: shown[c].map(cache(visible), "ignore") for c in exact if c in shown})


def values(column: pd.Series) -> list[Any]:
    """Plain values, with None for those that are missing."""
    return column.to_numpy(object, na_value=None).tolist()


def to_csv(frame: pd.DataFrame) -> bytes:
    """For spreadsheets. A text that would be misread gets `'` in front; bytes are in hex."""
    import pandas as pd
    import pyarrow as pa
    import pyarrow.csv

    def written(value: Any) -> Any:
        value = _plain(value)
        return json.dumps(value, ensure_ascii=False) if isinstance(value, list) else value

    def guard(text: str) -> str:
        return "'" + text if _MISREAD.fullmatch(text) else text

    def cells(column: pd.Series) -> pa.Array:
        column = pd.Series(pd.array(values(column))) if column.dtype == object else column
        if column.dtype.kind in "iuf":
            return pa.array(column)
        codes, texts = column.astype("category" if column.dtype == bool else "str").factorize()
        guarded = pa.array([guard(str(text)) for text in texts.tolist()], pa.large_string())
        return guarded.take(pa.array(codes, mask=codes < 0))

    columns = [cells(column) for _, column in _map_objects(frame, written).items()]
    table = pa.table(columns, [guard(str(name)) for name in frame.columns])
    pyarrow.csv.write_csv(table, file := io.BytesIO())
    return file.getvalue()


def to_json(frame: pd.DataFrame) -> bytes:
    """Exact, as a list of rows. Bytes are in hex."""
    import pyarrow as pa
    import pyarrow.compute as pc

    if frame.empty:
        return b"[]"
    written = json.JSONEncoder(ensure_ascii=False, default=_plain).encode

    def cells(column: pd.Series) -> pa.Array:
        if column.dtype.kind in "iub":
            return pa.array(column).cast(pa.large_string())
        if column.dtype == object or column.dtype.kind == "f":
            return pa.array(map(written, values(column)), pa.large_string())
        codes, distinct = column.factorize()
        texts = pa.array(map(written, distinct.tolist()), pa.large_string())
        return texts.take(pa.array(codes, mask=codes < 0))

    # Put together a column at a time: rows as Python objects take four times as long.
    text = partial(pa.scalar, type=pa.large_string())
    parts = [text("{")]
    for place, (name, column) in enumerate(_map_objects(frame, _plain).items()):
        parts += [text(f"{', ' if place else ''}{written(str(name))}: ")]
        parts += [cells(column).fill_null("null")]
    rows = pc.binary_join_element_wise(*parts, text("}"), text(""))
    return b"[%s]" % b", ".join(rows.cast(pa.large_binary()).to_pylist())


def to_parquet(frame: pd.DataFrame) -> bytes:
    return frame.to_parquet(index=False)


FORMATS: dict[str, Callable[[pd.DataFrame], bytes]] = {
    "csv": to_csv,
    "json": to_json,
    "parquet": to_parquet,
}


def _plain(value: Any) -> Any:
    if isinstance(value, bytes):
        return value.hex(" ")
    return value.tolist() if hasattr(value, "tolist") else value


def _map_objects(frame: pd.DataFrame, change: Callable[[Any], Any]) -> pd.DataFrame:
    import pandas as pd

    frame = frame.copy()
    for name, column in frame.items():
        if column.dtype != object:
            continue
        cells = values(column)
        if cells and set(map(type, cells)) <= {str, bytes}:  # Tokens repeat themselves.
            frame[name] = list(map(cache(change), cells))
        else:
            # Not `map`, which would make floats of whole numbers that have a gap among them.
            changed = [None if value is None else change(value) for value in cells]
            frame[name] = pd.Series(changed, frame.index, object)
    return frame
