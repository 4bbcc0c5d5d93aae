"""The files inside a zip or a tar, read in place."""

import stat
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import IO, Any, NamedTuple

from explorer.corpus.reading.files import BLOCK_BYTES, CorpusFile, check_upload_size, while_reading

ARCHIVES = ("zip", "tar")


class Entry(NamedTuple):
    name: str
    size: int
    is_regular: bool
    """Not a link or a device."""
    open: Callable[[], Any]
    """Valid until the next entry is asked for."""


class Archive:
    """A packed tar can only be read forwards, so each reader goes on from where the last stopped."""

    def __init__(self, file: CorpusFile) -> None:
        self.file = file
        self._paused: list[tuple[int, Iterator[Entry]]] = []

    def __reduce__(self) -> tuple[Any, ...]:
        return Archive, (self.file,)

    def members(self) -> Iterator[tuple[Entry, "ArchiveMember"]]:
        total = 0
        for number, entry in enumerate(_entries(self.file)):
            check_upload_size(total := total + entry.size, self.file)
            yield entry, ArchiveMember(self, number)

    @contextmanager
    def opened(self, number: int) -> Iterator[IO[bytes]]:
        try:
            reached, entries = self._paused.pop()
        except IndexError:  # Asking first would race with other threads.
            reached = number + 1
        if reached > number:
            reached, entries = 0, _entries(self.file)
        with next(islice(entries, number - reached, None)).open() as stream:
            yield stream
        self._paused.append((number + 1, entries))


@dataclass(frozen=True)
class ArchiveMember:
    archive: Archive
    number: int

    @property
    def is_upload(self) -> bool:
        return self.archive.file.is_upload

    def opened(self) -> Any:
        return self.archive.opened(self.number)


def _entries(file: CorpusFile) -> Iterator[Entry]:
    with file.opened() as stream, while_reading(file.name):
        if file.format == "zip":
            yield from _zip_entries(stream.seekable())
        else:
            yield from _tar_entries(stream.unpacked)


def _zip_entries(stream: IO[bytes]) -> Iterator[Entry]:
    with zipfile.ZipFile(stream) as archive:
        for info in sorted(archive.infolist(), key=lambda info: info.filename):
            if not info.is_dir():
                is_link = stat.S_ISLNK(info.external_attr >> 16)
                yield Entry(info.filename, info.file_size, not is_link, partial(archive.open, info))


def _tar_entries(stream: IO[bytes]) -> Iterator[Entry]:
    with tarfile.open(fileobj=stream, mode="r|", bufsize=BLOCK_BYTES // 16) as archive:
        for info in archive:
            if not info.isdir():
                yield Entry(info.name, info.size, info.isreg(), partial(archive.extractfile, info))
