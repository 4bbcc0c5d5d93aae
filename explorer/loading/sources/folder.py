"""Files by name, wherever they are. Every source is one, so that all are read alike."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO

from explorer.errors import explained


class Folder(ABC):
    name: str
    sizes: Mapping[str, int]
    """In bytes, by path within the folder. It reaches at least one level down."""
    is_remote = False

    @abstractmethod
    def open(self, name: str) -> IO[bytes]:
        """A stream that can seek, and fetches only what is read."""

    def read(self, name: str) -> bytes:
        with self.open(name) as stream:
            return stream.read(self.sizes[name])

    def check(self, names: Sequence[str]) -> None:  # noqa: B027
        """Refuse, before any is read, files that this source cannot give safely."""


class LocalFolder(Folder):
    def __init__(self, path: Path) -> None:
        self.name, self._path = str(path), path
        with explained(f"Could not read {path}", "Check the path and its permissions."):
            found = [*path.iterdir(), *path.glob("[!.]*/*")]
            self.sizes = {
                entry.relative_to(path).as_posix(): entry.stat().st_size
                for entry in found
                if entry.is_file()
            }

    def open(self, name: str) -> IO[bytes]:
        with explained(f"Could not read {self._path / name}", "Check its permissions."):
            return (self._path / name).open("rb")
