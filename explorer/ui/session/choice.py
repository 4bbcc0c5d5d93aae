"""One chosen tokenizer, which loads in a thread of its own."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from explorer.core.tokenizer import Tokenizer
from explorer.errors import ExplorerError, explained
from explorer.loading import Spec, load
from explorer.loading.spec import Named, parse
from explorer.ui import access
from explorer.ui.session import shelf
from explorer.ui.session.jobs import in_background


@dataclass(eq=False)
class Choice:
    name: str
    spec: Spec | None
    """A `Named` string, uploaded files, or a tokenizer made in this tab. None if it is gone."""
    options: dict[str, Any] = field(default_factory=dict)
    download: tuple[str, int, int | None] | None = None

    def __post_init__(self) -> None:
        self.reload()

    @classmethod
    def from_record(cls, name: str, kind: str, options: dict[str, Any]) -> "Choice":
        """A browser can send anything, so a path is checked as if it had been typed."""
        spec: Spec | None = None
        if kind == "public":
            spec = parse(name, local=False)
        elif kind == "path":
            spec = access.parse_spec(name)
        elif kind == "shelf" and (folder := shelf.folders().get(name)):
            spec = Named(name, folder)
        return cls(name, spec, {**options})

    def record(self) -> dict[str, Any]:
        if self.path:
            kind = "shelf" if self.is_shelved else "path"
        else:
            kind = "public" if self.is_public else "memory"
        return {"name": self.name, "kind": kind, "options": self.options}

    def reload(self) -> None:
        def report(name: str, received: int, size: int | None) -> None:
            self.download = (name, received, size)

        def work() -> Tokenizer:
            if self.spec is None:
                raise ExplorerError(f"The server no longer has {self.name}. Upload it again.")
            with explained(f"Could not load {self.name}", "Check its files."):
                tokenizer = load(self.spec, progress=report, **self.options)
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
    def is_public(self) -> bool:
        """Whether its name means the same on any machine."""
        return isinstance(self.spec, Named) and self.path is None

    @property
    def is_shelved(self) -> bool:
        return self.path == shelf.location() / self.name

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
