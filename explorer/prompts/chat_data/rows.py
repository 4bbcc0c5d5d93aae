"""A corpus as batches of conversations, which can be read again to open one."""

import os
import pickle
import tempfile
import weakref
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from explorer.corpus import Corpus, Record
from explorer.errors import ExplorerError, explained
from explorer.prompts.chat.messages import Chat
from explorer.prompts.chat_data.records import to_chat

_BATCH_ROWS = 1000
_BATCH_CHARACTERS = 1_000_000


class Row(NamedTuple):
    line: int
    chat: Chat | str
    """The conversation, or why the record is none."""


class Batch(NamedTuple):
    source: int
    rows: list[Row]
    progress: int
    """Stored bytes of a file, or characters of an iterable."""


class ChatRows:
    def __init__(self, corpus: Corpus, fields: Sequence[str] = ()) -> None:
        self.corpus, self._fields = corpus, fields
        self.names = [source.name for source in corpus.sources]
        self._copies = {
            number: _Copy(self._read(number))
            for number, source in enumerate(corpus.sources)
            if isinstance(source.content, Iterator)
        }

    def batches(self) -> Iterator[Batch]:
        for number in range(len(self.names)):
            yield from self._copies.get(number) or self._read(number)

    def find(self, source: int, line: int) -> Chat:
        if source in self._copies:
            rows = (row for batch in self._copies[source] for row in batch.rows)
        else:
            records = self.corpus.sources[source].records(self.corpus.reading)
            rows = (_row(record, self._fields) for record, _ in records if record.line == line)
        found = next((row.chat for row in rows if row.line == line), None)
        if found is None:
            raise ExplorerError(f"No row of {self.names[source]} starts on line {line}.")
        if isinstance(found, str):
            raise ExplorerError(found)
        return found

    def _read(self, number: int) -> Iterator[Batch]:
        rows: list[Row] = []
        characters = told = position = 0
        for record, position in self.corpus.sources[number].records(self.corpus.reading):
            rows.append(row := _row(record, self._fields))
            characters += _size(row.chat)
            if len(rows) >= _BATCH_ROWS or characters >= _BATCH_CHARACTERS:
                yield Batch(number, rows, position - told if position else characters)
                rows, characters, told = [], 0, position
        if rows:
            yield Batch(number, rows, position - told if position else characters)


class _Copy:
    """A generator can be read only once, so its batches are kept in a temporary file."""

    def __init__(self, batches: Iterator[Batch]) -> None:
        self._unread, self._starts = batches, list[int]()
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def __iter__(self) -> Iterator[Batch]:
        for start in self._starts:
            self._file.seek(start)
            yield pickle.load(self._file)
        for batch in self._unread:
            with explained("Could not keep a copy of the conversations", "Give a file or a list."):
                self._starts.append(self._file.seek(0, os.SEEK_END))
                pickle.dump(batch, self._file)
            yield batch


def _row(record: Record, fields: Sequence[str]) -> Row:
    if record.problem:
        return Row(record.line, record.problem[0].upper() + record.problem[1:])
    try:
        return Row(record.line, to_chat(record.fields, fields))
    except ExplorerError as error:
        return Row(record.line, str(error))


def _size(chat: Chat | str) -> int:
    if isinstance(chat, str):
        return len(chat)
    size = 0
    for part in (*chat.messages, chat.variables):
        for value in part.values():
            size += len(str(value))
    return size
