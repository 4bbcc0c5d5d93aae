"""A tokenizer's file in memory, from any source."""

import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from explorer import limits
from explorer.core.origin import ID_MAP
from explorer.errors import ExplorerError, explained
from explorer.support.text import from_utf8

COMPANIONS = (
    "tokenizer_config.json",
    "special_tokens_map.json",
    "added_tokens.json",
    "config.json",
    ID_MAP,
)
"""With chat templates, the files that say how to use a vocabulary. They alone are known by name."""
TEMPLATES = "additional_chat_templates"
CUT_OFF = "The file may be cut off: download or save it again."
HEAD_BYTES = 4096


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
        return is_companion(self.name)

    @property
    def body(self) -> bytes:
        """The data without the byte order mark that Windows editors add."""
        return self.data.removeprefix(b"\xef\xbb\xbf")

    @cached_property
    def head(self) -> bytes:
        return File("", self.data[: HEAD_BYTES + 3]).body[:HEAD_BYTES]

    @cached_property
    def first_lines(self) -> list[bytes]:
        """The whole lines of the head that are not blank. A binary file has none."""
        lines = [] if b"\0" in self.head else self.head.splitlines()
        whole = lines[:-1] if len(self.head) == HEAD_BYTES else lines
        return list(filter(None, map(bytes.strip, whole)))

    def has_lines_like(self, pattern: bytes) -> bool:
        """Whether most of its first lines match."""
        matching = sum(re.fullmatch(pattern, line) is not None for line in self.first_lines)
        return matching * 2 > len(self.first_lines)

    @property
    def looks_like_json(self) -> bool:
        named = self.name.lower().endswith(".json") and re.search(rb'\{\s*"[^"\n]+"\s*:', self.head)
        return bool(named or re.match(rb'\s*\{\s*"', self.head))

    def text(self) -> str:
        return from_utf8(self.data, self.name)

    def lines(self) -> list[str]:
        """Split at line ends only: vocabularies hold characters that `splitlines` cuts at."""
        text = self.text()
        return re.split("\r?\n" if "\n" in text else "\r", text.rstrip("\r\n"))

    def json_object(self) -> dict[str, Any]:
        with explained(f"{self.name} is not valid JSON", CUT_OFF):
            content = json.loads(self.text())
        if not isinstance(content, dict):
            raise ExplorerError(f"{self.name} must hold a JSON object. Give the original file.")
        return content


def is_companion(name: str) -> bool:
    return name.lower() in COMPANIONS or name.lower().endswith(".jinja")


def check_size(name: str, size: int) -> None:
    remedy = "Give the tokenizer's files, not the model's weights."
    limits.check(size, limits.TOKENIZER_FILE_BYTES, name, "bytes", remedy)


def digest(files: Sequence[File]) -> str:
    """One file's own SHA-256, or a hash of the hashes of several."""
    hashes = sorted(file.sha256 for file in files)
    return hashes[0] if len(hashes) == 1 else hashlib.sha256("".join(hashes).encode()).hexdigest()
