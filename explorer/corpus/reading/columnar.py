"""Parquet and Arrow files."""

from collections.abc import Iterator
from typing import Any

from explorer import limits
from explorer.corpus.reading.fields import Unreadable, has_field
from explorer.corpus.reading.files import Stream, check_upload_size
from explorer.corpus.reading.headers import wanted_columns
from explorer.corpus.reading.options import NumberedRows, Reading
from explorer.errors import explained

_BATCH_ROWS = 256


def parquet_rows(stream: Stream, reading: Reading, *, whole: bool) -> NumberedRows:
    import pyarrow.parquet

    file = stream.file
    with explained(f"Could not read {file.name} as Parquet", "Check that the file is whole."):
        table = pyarrow.parquet.ParquetFile(
            stream.seekable(), buffer_size=limits.MB, pre_buffer=False
        )
        groups = map(table.metadata.row_group, range(table.num_row_groups))
        check_upload_size(sum(group.total_byte_size for group in groups), file)
        names = table.schema_arrow.names
        columns = names if whole else _columns(stream, names, table.iter_batches(1), reading)
    return _rows(stream, table.iter_batches(_BATCH_ROWS, columns=columns, use_threads=False))


def arrow_rows(stream: Stream, reading: Reading, *, whole: bool) -> NumberedRows:
    """Of a stream, as `datasets` saves it, or of a file, which is Feather."""
    import pyarrow.ipc

    source: Any = stream.unpacked
    with explained(f"Could not read {stream.file.name} as Arrow", "Check that the file is whole."):
        if source.peek(6).startswith(b"ARROW1"):
            reader = pyarrow.ipc.open_file(stream.seekable())
            batches = map(reader.get_batch, range(reader.num_record_batches))
        else:
            batches = reader = pyarrow.ipc.open_stream(source)
        names = reader.schema.names
        columns = names if whole else _columns(stream, names, batches, reading)
    parts = (
        batch.select(columns).slice(start, _BATCH_ROWS)
        for batch in batches
        for start in range(0, len(batch), _BATCH_ROWS)
    )
    return _rows(stream, parts)


def _columns(stream: Stream, names: list[str], batches: Any, reading: Reading) -> list[str]:
    first: dict[str, Any] = {}
    try:
        if not has_field(names, reading.field):  # A record shows the paths inside columns too.
            first = next((batch.slice(0, 1).to_pylist()[0] for batch in batches if len(batch)), {})
        return list(set(wanted_columns(names, first, reading)))
    except Unreadable as error:
        raise error.at(stream.file.name) from None


def _rows(stream: Stream, batches: Iterator[Any]) -> NumberedRows:
    file, size, number = stream.file, 0, 1
    while True:
        with explained(
            f"Could not read {file.name} from row {number:,}", "Check that it is whole."
        ):
            if (batch := next(batches, None)) is None:
                return
            # A value that repeats is stored once, so the stated size can be far less.
            check_upload_size(size := size + batch.nbytes, file)
            rows = batch.to_pylist()
        yield from enumerate(rows, number)
        number += len(rows)
