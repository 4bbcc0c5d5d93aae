"""A corpus's files, on disk, in memory or in an archive, as streams of text."""

import bz2
import gzip
import io
import lzma
import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import IO, Any, Protocol

from explorer import limits
from explorer.errors import ExplorerError, explained

BLOCK_BYTES = limits.MB


def _open_zstd(stream: IO[bytes]) -> IO[bytes]:
    import pyarrow

    return io.BufferedReader(pyarrow.CompressedInputStream(stream, "zstd"))


_UNPACKERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d(1AY&SY|\x17rE8P)": bz2.open,
    rb"\xfd7zXZ": lzma.open,
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": _open_zstd,
}
"""By how a file begins, since a pipe has no name to tell."""
_PACKED_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")


@dataclass(frozen=True)
class Upload:
    """A file that is held in memory. Its name gives its format."""

    name: str
    data: bytes = field(repr=False)


class Member(Protocol):
    """A file inside an archive."""

    @property
    def is_upload(self) -> bool: ...

    def opened(self) -> AbstractContextManager[IO[bytes]]: ...


@dataclass(frozen=True)
class CorpusFile:
    name: str
    content: Path | Upload | Member
    size: int
    """Before any unpacking."""
    format: str = "text"
    sheet: str | None = None
    """Each table of a workbook that has several counts as a file."""

    @property
    def unpacked_name(self) -> PurePath:
        path = PurePath(self.name)
        return path.with_suffix("") if path.suffix.lower() in _PACKED_SUFFIXES else path

    @property
    def is_upload(self) -> bool:
        if isinstance(self.content, Path):
            return False
        return isinstance(self.content, Upload) or self.content.is_upload

    @contextmanager
    def opened(self) -> Iterator["Stream"]:
        with ExitStack() as stack:
            with while_reading(self.name):
                stored = stack.enter_context(self._stored())
                text = stack.enter_context(unpacked(stored))
            yield Stream(self, stored, text)

    def _stored(self) -> AbstractContextManager[IO[bytes]]:
        if isinstance(self.content, Upload):
            return io.BufferedReader(io.BytesIO(self.content.data))
        return self.content.open("rb") if isinstance(self.content, Path) else self.content.opened()


def unpacked(stored: Any) -> IO[bytes]:
    start = stored.peek(10)
    return next((o(stored) for mark, o in _UNPACKERS.items() if re.match(mark, start)), stored)


@dataclass
class Stream:
    file: CorpusFile
    stored: IO[bytes]
    unpacked: IO[bytes]

    @property
    def position(self) -> int:
        """How much of the file's `size` has been read."""
        return min(self.stored.tell(), self.file.size)

    def seekable(self) -> IO[bytes]:
        """For formats that keep their index at the end. A packed file is held in memory."""
        if self.unpacked is self.stored and isinstance(self.file.content, Path | Upload):
            return self.stored
        with while_reading(self.file.name):
            return io.BytesIO(self.unpacked.read())

    def blocks(self) -> Iterator[tuple[int, str]]:
        """The text in blocks of about 1 MB of whole lines, each with its first line's number."""
        name, line, encoding = self.file.name, 1, "utf-8-sig"
        while True:
            with while_reading(name):
                data = self.unpacked.read(BLOCK_BYTES)
                rest = b"" if data.endswith(b"\n") else self._rest_of_line(data, line)
            if not data:
                return
            data += rest
            try:
                text = data.decode(encoding)
            except UnicodeDecodeError as error:
                line += error.object.count(b"\n", 0, error.start)
                raise ExplorerError(
                    f"{name}, line {line:,}: the byte 0x{error.object[error.start]:02X} is not "
                    "UTF-8. Save the file as UTF-8."
                ) from error
            yield line, text
            line, encoding = line + data.count(b"\n"), "utf-8"

    def _rest_of_line(self, data: bytes, line: int) -> bytes:
        begun = len(data) - data.rfind(b"\n") - 1
        rest = self.unpacked.readline(limits.DOCUMENT_BYTES + 2)
        if begun + len(rest.rstrip(b"\r\n")) > limits.DOCUMENT_BYTES:
            line += data.count(b"\n")
            raise too_long(f"{self.file.name}, line {line:,}")
        return rest


def too_long(where: str) -> ExplorerError:
    return ExplorerError(
        f"{where}: this document is longer than the limit of {limits.DOCUMENT_BYTES:,} bytes. "
        "Cut it into shorter ones."
    )


def check_uploads(files: list[CorpusFile]) -> None:
    """Refuse uploads that unpack to more than the limit, before any work is spent on them."""
    total = 0
    for file in files:
        if file.is_upload:
            with file.opened() as stream, while_reading(file.name):
                while data := stream.unpacked.read(16 * BLOCK_BYTES):
                    total += len(data)
                    check_upload_size(total, file)


def check_upload_size(size: int, file: CorpusFile) -> None:
    if file.is_upload and size > limits.CORPUS_UPLOAD_BYTES:
        raise ExplorerError(
            f"With {file.name}, the upload unpacks to more than the limit of "
            f"{limits.CORPUS_UPLOAD_BYTES:,} bytes. Give its path instead."
        )


def while_reading(name: str) -> AbstractContextManager[None]:
    return explained(f"Could not read {name}", "Check that the file is whole and readable.")
