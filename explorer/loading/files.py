"""Tokenizer files in memory, from disk, the Hub or an upload."""

import hashlib
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any

from explorer import limits
from explorer.errors import ExplorerError, explained
from explorer.support.text import from_utf8

PREFERRED = "tokenizer.json"
SIDECARS = (
    "tokenizer_config.json",
    "special_tokens_map.json",
    "added_tokens.json",
    "chat_template.jinja",
    "config.json",
)
"""Files that say how to use a vocabulary, known by name. All others are known by content."""

_MAY_HOLD_VOCABULARY = re.compile(
    r".*(vocab|merges|tokeniz|encoder\.json|codes|ranks).*|.*\.(model|spm|tiktoken|bpe|nemo)", re.I
)
_NEVER_HOLDS_VOCABULARY = re.compile(
    r"\..*|.*\.(py|pyc|md|bin|pt|pth|ckpt|pkl|h5|onnx|safetensors|gguf|msgpack|npz|zip)", re.I
)


@dataclass(frozen=True)
class File:
    name: str
    data: bytes = field(repr=False)

    def __post_init__(self) -> None:
        check_size(self.name, len(self.data))

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    @property
    def is_sidecar(self) -> bool:
        return self.name.lower() in SIDECARS

    @property
    def body(self) -> bytes:
        """The data without the byte order mark that Windows editors add."""
        return self.data.removeprefix(b"\xef\xbb\xbf")

    def text(self) -> str:
        return from_utf8(self.data, self.name)

    def lines(self) -> list[str]:
        """Split at line ends only: vocabularies hold characters that `splitlines` cuts at."""
        text = self.text()
        return re.split("\r?\n" if "\n" in text else "\r", text.rstrip("\r\n"))

    def json_object(self) -> dict[str, Any]:
        remedy = "The file may be cut off: download or save it again."
        with explained(f"{self.name} is not valid JSON", remedy):
            content = json.loads(self.text())
        if not isinstance(content, dict):
            raise ExplorerError(f"{self.name} must hold a JSON object. {remedy}")
        return content


def is_archive(name: str, head: bytes) -> bool:
    """Whether a file is a tar, plain or gzipped, or is named as a `.nemo` and holds no text."""
    named = name.lower().endswith(".nemo") and b"\0" in head[:512]
    return named or head.startswith(b"\x1f\x8b") or head[257:263] in (b"ustar\0", b"ustar ")


def check_size(name: str, size: int) -> None:
    remedy = "Give the tokenizer's files, not the model's weights."
    limits.check(size, limits.TOKENIZER_FILE_BYTES, name, "bytes", remedy)


def digest(files: Sequence[File]) -> str:
    """One file's own SHA-256, or a hash of the hashes of several."""
    hashes = sorted(file.sha256 for file in files)
    return hashes[0] if len(hashes) == 1 else hashlib.sha256("".join(hashes).encode()).hexdigest()


def worth_reading(names: Iterable[str], *, everything: bool = False) -> list[str]:
    """The names in a folder or repo that belong to its tokenizer. `tokenizer.json` wins."""
    by_name = {PurePosixPath(name).name: name for name in sorted(names)}
    sidecars = [name for short, name in by_name.items() if short.lower() in SIDECARS]
    preferred = [name for short, name in by_name.items() if short.lower() == PREFERRED]
    if preferred and not everything:
        return preferred + sidecars
    return sidecars + [
        name
        for short, name in by_name.items()
        if _MAY_HOLD_VOCABULARY.fullmatch(short)
        and not _NEVER_HOLDS_VOCABULARY.fullmatch(short)
        and name not in sidecars
    ]


def read_path(path: Path, *, everything: bool = False) -> list[File]:
    """A file, or the files of a folder that belong to its tokenizer."""
    with explained(f"Could not read {path}", "Check the path and its permissions."):
        if not path.is_dir():
            return [read_file(path)]
        names = [entry.name for entry in path.iterdir() if entry.is_file()]
        chosen = worth_reading(names, everything=everything)
        if set(chosen) <= set(SIDECARS):  # No name gives it away, so the content will have to.
            chosen += [n for n in names if n.endswith((".json", ".txt")) and n not in chosen]
        return [read_file(path / name) for name in chosen]


def read_file(path: Path) -> File:
    if not path.is_file():
        raise ExplorerError(f"There is no file or folder {path}. Check the path.")
    with path.open("rb") as stream:
        if is_archive(path.name, stream.peek(512)):
            from explorer.loading import archive

            return File(path.name, archive.packed(archive.members(stream, path.name)))
    check_size(path.name, path.stat().st_size)
    return File(path.name, path.read_bytes())
