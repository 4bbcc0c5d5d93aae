"""The tokenizers that this browser tab has chosen. Each loads in a thread of its own."""

import os
import time
from collections.abc import Sequence
from concurrent.futures import wait
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any

import streamlit as st

from explorer import limits
from explorer.core.tokenizer import Tokenizer
from explorer.errors import ExplorerError, OfflineError, explained
from explorer.loading import Spec, catalogue, hub, load
from explorer.loading.spec import Named, parse
from explorer.support import wording
from explorer.ui.jobs import in_background
from explorer.ui.messages import notice

_CHOICES = "selection.choices"
PROBLEM = "selection.problem"
WHY_OFFLINE = "selection.why_offline"


@dataclass(eq=False)
class Choice:
    name: str
    spec: Spec
    """A `Named` string, uploaded files, or a tokenizer that was made in this tab."""
    options: dict[str, Any] = field(default_factory=dict)
    download: tuple[str, int, int | None] | None = None

    def __post_init__(self) -> None:
        self.reload()

    def reload(self) -> None:
        def report(name: str, received: int, size: int | None) -> None:
            self.download = (name, received, size)

        def work() -> Tokenizer:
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


def choices() -> list[Choice]:
    if _CHOICES not in st.session_state:
        _choose_defaults()
    return st.session_state[_CHOICES]


def tokenizers() -> list[Tokenizer]:
    """Those that have loaded, in order and with distinct names."""
    return [tokenizer for choice in choices() if (tokenizer := choice.tokenizer)]


def require_tokenizers() -> list[Tokenizer]:
    """`tokenizers()`, or else say why there are none and end the page."""
    if not (ready := tokenizers()):
        notice("info", "Loading tokenizers…" if pending() else "Add a tokenizer in the sidebar.")
        st.stop()
    return ready


def pending() -> list[Choice]:
    return [choice for choice in choices() if not choice.loading.done()]


def add(name: str, spec: Spec, options: dict[str, Any] | None = None) -> None:
    """Add to the selection. A choice that has this name already is replaced."""
    others = [choice for choice in choices() if choice.name != name]
    remedy = "Remove one first."
    limits.check(
        len(others) + 1, limits.TOKENIZERS, "With this one, the selection", "tokenizers", remedy
    )
    st.session_state[_CHOICES] = [*others, Choice(name, spec, options or {})]


def is_full() -> bool:
    return len(choices()) >= limits.TOKENIZERS


def unused_name(wanted: str) -> str:
    return wording.unused_name(wanted, {choice.name for choice in choices()})


def remove(name: str) -> None:
    st.session_state[_CHOICES] = [choice for choice in choices() if choice.name != name]


def choose(names: Sequence[str], options: dict[str, dict[str, Any]] | None = None) -> None:
    """Select these public names. Uploads and trained tokenizers stay, as they exist only here."""
    own = [c for c in st.session_state.get(_CHOICES, []) if not isinstance(c.spec, Named)]
    st.session_state[_CHOICES] = own
    st.session_state.pop(WHY_OFFLINE, None)
    problems = []
    for name in names[: limits.TOKENIZERS + 1]:
        try:
            add(name, parse(name, local=False), (options or {}).get(name))
        except ExplorerError as error:
            problems.append(str(error))
    st.session_state[PROBLEM] = "\n".join(problems)


def _choose_defaults() -> None:
    repos = filter(None, map(hub.parse, catalogue.DEFAULTS))
    if all(map(hub.is_cached, repos)) or _hub_answers():
        choose(catalogue.DEFAULTS)
    else:
        _choose_built_in()


def settle(seconds: float) -> None:
    """Give loading a moment to finish, and fall back if the network failed every default."""
    for choice in choices():
        choice.follow_disk()
    deadline = time.monotonic() + seconds
    wait([choice.loading for choice in choices()], seconds)
    untouched = [choice.name for choice in choices()] == catalogue.DEFAULTS
    if untouched and all(isinstance(choice.error, OfflineError) for choice in choices()):
        _choose_built_in()
        settle(max(0.5, deadline - time.monotonic()))


def _choose_built_in() -> None:
    choose(catalogue.OFFLINE_DEFAULTS)
    st.session_state[WHY_OFFLINE] = (
        "The Hugging Face Hub cannot be reached, so these are the small built-in tokenizers."
    )


def _hub_answers() -> bool:
    from explorer.loading import download

    # A name lookup can hang past any time-out that the client sets.
    answer = in_background(download.hub_answers)
    deadline = time.monotonic() + download.HURRIED_SECONDS
    for library in ("pandas", "altair"):  # Every page needs them, and the wait is idle.
        import_module(library)
    return bool(wait([answer], max(0, deadline - time.monotonic())).done) and answer.result()
