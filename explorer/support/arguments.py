"""Reading a caller's lists and paths, with an error that says what was wanted."""

from pathlib import Path
from typing import Any

from explorer.errors import ExplorerError, explained


def as_list(values: Any, what: str) -> list[Any]:
    """Any iterable's items. Those of an array or a tensor become plain Python values."""
    plain = values.tolist() if hasattr(values, "tolist") else values
    if isinstance(plain, (str, bytes)) or not hasattr(plain, "__iter__"):
        raise ExplorerError(f"Give a list of {what}, not one {type(plain).__name__}.")
    return list(plain)


def as_path(value: Any) -> Path:
    with explained(f"{value!r:.80} is not a path", "Give the name of a file or folder."):
        return Path(value).expanduser()
