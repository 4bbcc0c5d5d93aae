"""The reader of each format that holds records."""

from explorer.corpus.reading.columnar import arrow_rows, parquet_rows
from explorer.corpus.reading.files import Stream
from explorer.corpus.reading.json_files import json_rows
from explorer.corpus.reading.options import NumberedRows, Reading
from explorer.corpus.reading.separated import separated_rows
from explorer.corpus.reading.workbooks import sheet_rows

_READERS = {
    "csv": (separated_rows, "line"),
    "tsv": (separated_rows, "line"),
    "parquet": (parquet_rows, "row"),
    "arrow": (arrow_rows, "row"),
    "xlsx": (sheet_rows, "row"),
}


def table_rows(stream: Stream, reading: Reading, *, whole: bool) -> tuple[NumberedRows, str]:
    """The rows, `whole` or with the columns that `reading` needs, and what their numbers count."""
    if stream.file.format in _READERS:
        read, counted = _READERS[stream.file.format]
        return read(stream, reading, whole=whole), counted
    return json_rows(stream, reading, whole=whole)
