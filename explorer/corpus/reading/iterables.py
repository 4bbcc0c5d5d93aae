"""A corpus that is in memory: lists, generators, data frames and Arrow's tables."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from explorer.errors import ExplorerError


def refuse_names_of_files(items: list[Any]) -> None:
    names = [item for item in items if isinstance(item, str) and _exists(item)]
    like_paths = [name for name in names if "." in name or os.sep in name]
    if names and (len(names) == len(items) or 2 * len(like_paths) >= len(items)):
        raise ExplorerError(
            f"A string in a list is a text, but {names[0]!r} is also the name of a file or folder. "
            f"Write Path({names[0]!r}) to read it, or {{'text': {names[0]!r}}} to measure the name."
        )


def _exists(text: str) -> bool:
    try:
        return len(text) < 1000 and bool(text.strip("./~")) and Path(text).expanduser().exists()
    except (OSError, RuntimeError):  # It cannot be a path.
        return False


def items_of(content: Any) -> Iterable[Any]:
    """Iterating over a data frame would give its column names, and over Arrow data its scalars."""
    if hasattr(content, "itertuples"):
        rows = content.itertuples(index=False, name=None)
        return (dict(zip(content.columns, row, strict=True)) for row in rows)
    if hasattr(content, "to_pylist"):
        starts = range(0, len(content), 1000)
        return (item for start in starts for item in content.slice(start, 1000).to_pylist())
    return content


def is_padded(content: Any) -> bool:
    """Whether its rows may come from Arrow, as those of `datasets` and of a data frame do."""
    return hasattr(content, "column_names") or hasattr(content, "to_numpy")
