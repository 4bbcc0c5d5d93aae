"""The options that say how files become documents, and what a reader gives back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from explorer.errors import ExplorerError

UNITS = ("file", "line", "paragraph")
FORMATS = ("text", "jsonl", "csv", "tsv", "parquet", "arrow", "xlsx")

NumberedRows = Iterator[tuple[int, Any]]
"""What a table's reader gives: records, None for a blank row, and `Unreadable` for a bad one."""


@dataclass(frozen=True)
class Reading:
    unit: str | None = None
    """What a document of a text file is. None: lines for files of as many lines, else files."""
    field: str = "text"
    """A table's column, or a path into its records, such as `turns[].text`."""
    group_by: str | None = None
    """`file`, `all` or a column. None: by file for files of as many lines, else `all`."""
    read_as: str | None = None
    """The format of every file. None: by each file's extension."""
    quotes: bool | None = None
    """Whether `"` encloses a CSV or TSV cell. None: it does, and a doubtful row is refused."""

    def __post_init__(self) -> None:
        for name, value, known in ("unit", self.unit, UNITS), ("format", self.read_as, FORMATS):
            if value is not None and value not in known:
                raise ExplorerError(
                    f"There is no {name} {value!r}. Use one of: {', '.join(known)}."
                )
        if not isinstance(self.field, str) or not self.field.strip():
            raise ExplorerError("The field has no name. Give one, such as text or turns[].text.")
        if not isinstance(self.group_by, str | None):
            raise ExplorerError("group_by must be 'file', 'all' or the name of one column.")

    @property
    def group_column(self) -> str | None:
        return None if self.group_by in (None, "", "file", "all") else self.group_by


class Chunk(NamedTuple):
    """Some documents that follow one another in one source and group."""

    texts: list[str]
    lines: Sequence[int]
    """The line, or the row, on which each begins."""
    group: str | None = None
    """The value of the group column, if there is one."""
    blanks: int = 0
    """How many lines or cells were left out for holding no text."""
    lacking: str | None = None
    """Where the records are that were left out for lacking the field."""
