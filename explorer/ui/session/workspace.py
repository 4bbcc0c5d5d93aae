"""All that one browser tab has."""

import secrets
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st

T = TypeVar("T")

_KEY = "workspace"


@dataclass(eq=False)
class Workspace:
    """What it stores is replaced, never changed in place, so that a copy can share it."""

    linked: dict[str, Any] = field(default_factory=dict)
    """JSON that links carry."""
    unlinked: dict[str, Any] = field(default_factory=dict)
    """JSON that no link carries or sets, such as a local path."""
    held: dict[str, Any] = field(default_factory=dict)
    """Objects: tokenizers, uploads, jobs and their results."""
    cache: dict[str, tuple[Hashable, Any]] = field(default_factory=dict)
    """What can be computed again, with its inputs."""
    secret: str = field(default_factory=secrets.token_urlsafe)
    """Only its tab knows this, and it is never in an address."""

    def copy(self) -> "Workspace":
        return Workspace(dict(self.linked), dict(self.unlinked), dict(self.held), dict(self.cache))

    def clear(self) -> None:
        for store in self._stores():
            store.clear()

    def _stores(self) -> list[dict[str, Any]]:
        return [self.linked, self.unlinked, self.held, self.cache]


def current() -> Workspace:
    return st.session_state[_KEY]


def is_attached() -> bool:
    return _KEY in st.session_state


def attach(workspace: Workspace) -> None:
    st.session_state.clear()
    st.session_state[_KEY] = workspace


def on_screen(key: str, make: Callable[[], T]) -> T:
    """An object that describes what is drawn now. A reload starts with a new one."""
    if key not in st.session_state:
        st.session_state[key] = make()
    return st.session_state[key]
