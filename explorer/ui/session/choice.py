"""One chosen tokenizer, which loads in a thread of its own."""

import copy
import os
from concurrent.futures import Future
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from explorer.core.tokenizer import Tokenizer
from explorer.errors import ExplorerError, explained
from explorer.loading import Spec, load, other_reading
from explorer.loading.files import File
from explorer.loading.spec import Named, parse
from explorer.ui import access
from explorer.ui.session import shelf
from explorer.ui.session.jobs import in_background


@dataclass(frozen=True)
class OtherReading:
    """AutoTokenizer's reading of an uploaded tokenizer's files."""

    of: Tokenizer


@dataclass(eq=False)
class Choice:
    name: str
    spec: Spec | OtherReading | None
    """A `Named` string, uploaded files, or a tokenizer made in this tab. None if it is gone."""
    options: dict[str, Any] = field(default_factory=dict)
    download: tuple[str, int, int | None] | None = None
    own_name: str = ""
    """What a local file calls itself, where that is more than its file name: "Llama 4"."""

    def __post_init__(self) -> None:
        self.reload()

    @classmethod
    def from_record(cls, name: str, kind: str, options: dict[str, Any], path: str = "") -> "Choice":
        """A browser can send anything, so a path is checked as if it had been typed."""
        spec: Spec | None = None
        if kind == "public":
            spec = parse(name, local=False)
        elif kind == "path":
            spec = access.parse_spec(path)
        elif kind == "shelf" and (folder := shelf.folders().get(name)):
            spec = Named(name, folder)
        return cls(name, spec, {**options})

    def record(self) -> dict[str, Any]:
        if self.path:
            kind = "shelf" if self.is_shelved else "path"
        else:
            kind = "public" if self.is_public else "memory"
        record = {"name": self.name, "kind": kind, "options": self.options}
        return record | {"path": self.typed} if kind == "path" else record

    def renamed(self, name: str) -> "Choice":
        """Of one that has loaded."""
        twin = copy.copy(self)
        twin.name, twin.loading = name, Future()
        twin.loading.set_result(self.loading.result().renamed(name))
        return twin

    def reload(self) -> None:
        def report(name: str, received: int, size: int | None) -> None:
            self.download = (name, received, size)

        def work() -> Tokenizer:
            if self.spec is None:
                raise ExplorerError(f"The server no longer has {self.name}. Upload it again.")
            with explained(f"Could not load {self.name}", "Check its files."):
                if isinstance(self.spec, OtherReading):
                    return (other_reading(self.spec.of) or self.spec.of).renamed(self.name)
                tokenizer = load(self.spec, progress=report, **self.options)
            if (self.path or self.files) and tokenizer.name not in (self.typed, *self.files):
                self.own_name = "" if self.is_shelved else tokenizer.name
            return tokenizer if tokenizer.name == self.name else tokenizer.renamed(self.name)

        self.stamp = self._stamp()
        self.loading = in_background(work)

    @property
    def error(self) -> BaseException | None:
        return self.loading.exception() if self.loading.done() else None

    @property
    def tokenizer(self) -> Tokenizer | None:
        return self.loading.result() if self.loading.done() and not self.error else None

    @property
    def path(self) -> Path | None:
        target = self.spec.target if isinstance(self.spec, Named) else None
        return target if isinstance(target, Path) else None

    @property
    def typed(self) -> str | None:
        """The Hub id, built-in name or path by which it was chosen."""
        return self.spec.text if isinstance(self.spec, Named) else None

    @property
    def files(self) -> list[str]:
        """The names of those that were uploaded."""
        parts = self.spec if isinstance(self.spec, list) else []
        return [part.name for part in parts if isinstance(part, File)]

    @property
    def is_public(self) -> bool:
        """Whether its name means the same on any machine."""
        return isinstance(self.spec, Named) and self.path is None

    @property
    def is_shelved(self) -> bool:
        return bool(
            self.path and (self.path.parent, self.path.name) == (shelf.location(), self.name)
        )

    @property
    def is_own(self) -> bool:
        """Whether it was uploaded or made here."""
        return self.is_shelved or not isinstance(self.spec, Named)

    def follow_disk(self) -> None:
        if self.stamp != self._stamp():
            self.reload()

    def _stamp(self) -> list[tuple[int, int]]:
        try:
            paths = (
                [] if not self.path else self.path.iterdir() if self.path.is_dir() else [self.path]
            )
            return sorted((stat.st_mtime_ns, stat.st_size) for stat in map(os.stat, paths))
        except OSError:
            return []
