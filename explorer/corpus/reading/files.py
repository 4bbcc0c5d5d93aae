"""A corpus's files, on disk or in memory, as streams of text."""

import bz2
import gzip
import io
import lzma
import mimetypes
import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import IO, Any

from explorer import limits
from explorer.errors import ExplorerError, explained

BLOCK_BYTES = limits.MB


def _open_zstd(stream: IO[bytes]) -> IO[bytes]:
    import pyarrow

    return io.BufferedReader(pyarrow.CompressedInputStream(stream, "zstd"))


_UNPACKERS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": _open_zstd,
}
_TABLES = {
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "jsonl"),
    **{".csv": "csv", ".tsv": "tsv", ".parquet": "parquet"},
}
_MEDIA = ("image/", "audio/", "video/", "font/")
_BINARY = {".pdf", ".zip", ".tar", ".pyc", ".so", ".bin", ".arrow", ".xlsx", ".docx", ".webp"}
_TYPES = mimetypes.MimeTypes().types_map[True]  # Python's own table, the same on every machine.


@dataclass(frozen=True)
class Upload:
    """A file that is held in memory. Its name gives its format."""

    name: str
    data: bytes = field(repr=False)


@dataclass(frozen=True)
class CorpusFile:
    name: str
    content: Path | Upload
    size: int
    """As stored, before any unpacking."""

    @property
    def packing(self) -> str | None:
        suffix = PurePath(self.name).suffix.lower()
        return suffix if suffix in _UNPACKERS else None

    @property
    def unpacked_name(self) -> PurePath:
        return PurePath(self.name).with_suffix("") if self.packing else PurePath(self.name)

    @property
    def format(self) -> str:
        return _TABLES.get(self.unpacked_name.suffix.lower(), "text")

    @property
    def is_binary(self) -> bool:
        suffix = self.unpacked_name.suffix.lower()
        return suffix in _BINARY or _TYPES.get(suffix, "").startswith(_MEDIA)

    @contextmanager
    def opened(self) -> Iterator["Stream"]:
        content = self.content
        with ExitStack() as stack:
            with _reading(self.name):
                raw = (
                    io.BytesIO(content.data) if isinstance(content, Upload) else content.open("rb")
                )
                stack.enter_context(raw)
                unpacked = _UNPACKERS[self.packing](raw) if self.packing else raw
            yield Stream(self, raw, stack.enter_context(unpacked))


@dataclass
class Stream:
    file: CorpusFile
    stored: IO[bytes]
    unpacked: IO[bytes]

    def blocks(self) -> Iterator[tuple[int, str]]:
        """The text in blocks of about 1 MB of whole lines, each with its first line's number."""
        name, line, encoding = self.file.name, 1, "utf-8-sig"
        while True:
            with _reading(name):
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


def find_files(
    item: os.PathLike[str] | str | Upload | CorpusFile,
) -> tuple[list[CorpusFile], list[str]]:
    """The files at a path, and the names of those in a folder that are hidden or are not text."""
    if isinstance(item, CorpusFile):
        return [item], []
    if isinstance(item, Upload):
        return [CorpusFile(item.name, item, len(item.data))], []
    shown = os.fspath(item)
    shown = shown if len(shown) < 200 else f"{shown[:80]}…"
    with _reading(shown):
        path = Path(item).expanduser().absolute()
        if os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises on a long text.
            return [CorpusFile(shown, path, path.stat().st_size)], []
        if not shown or not os.path.isdir(path):  # noqa: PTH112
            raise ExplorerError(
                f"There is no file or folder {shown!r}. Check the path; texts go in a list."
            )
        return _walk(path)


def _walk(root: Path) -> tuple[list[CorpusFile], list[str]]:
    def fail(error: OSError) -> None:
        raise error

    files, left_out = [], []
    for folder, subfolders, names in os.walk(root, onerror=fail):
        inside = Path(folder).relative_to(root)
        unentered = [s for s in subfolders if s[0] == "." or Path(folder, s).is_symlink()]
        left_out += [f"{(inside / name).as_posix()}/" for name in sorted(unentered)]
        subfolders[:] = sorted(set(subfolders).difference(unentered))
        for name in sorted(names):
            path = Path(folder, name)
            regular = path.is_file()
            file = CorpusFile((inside / name).as_posix(), path, regular and path.stat().st_size)
            if regular and name[0] != "." and not file.is_binary:
                files.append(file)
            else:
                left_out.append(file.name)
    return files, left_out


def check_uploads(files: list[CorpusFile]) -> None:
    """Refuse uploads that unpack to more than the limit, before any work is spent on them."""
    total = 0
    for file in files:
        if isinstance(file.content, Upload):
            with file.opened() as stream, _reading(file.name):
                while data := stream.unpacked.read(16 * BLOCK_BYTES):
                    total += len(data)
                    check_upload_size(total, file.name)


def check_upload_size(size: int, name: str) -> None:
    if size > limits.CORPUS_UPLOAD_BYTES:
        raise ExplorerError(
            f"With {name}, the upload unpacks to more than the limit of "
            f"{limits.CORPUS_UPLOAD_BYTES:,} bytes. Give its path instead."
        )


def _reading(name: str) -> Any:
    return explained(f"Could not read {name}", "Check that the file is whole and readable.")
