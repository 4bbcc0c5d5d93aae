"""Declaring what a workspace keeps."""

from collections.abc import Callable, Container, Hashable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from explorer.ui.session.workspace import Workspace, current

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Held(Generic[T]):
    """An object in the server's memory. It outlasts a reload, but not the server."""

    key: str
    default: T

    def get(self, workspace: Workspace | None = None) -> T:
        """Outside a page's own thread, give the workspace."""
        return self._store(workspace or current()).get(self.key, self.default)

    def set(self, value: T, workspace: Workspace | None = None) -> None:
        self._store(workspace or current())[self.key] = value

    def reset(self) -> None:
        self._store(current()).pop(self.key, None)

    def _store(self, workspace: Workspace) -> dict[str, Any]:
        return workspace.held


@dataclass(frozen=True, eq=False)
class Value(Held[T]):
    """Plain JSON, which the browser keeps too, so that it outlasts the server.

    Its key begins with its page's name. Links are made of keys, so a key never changes.
    """

    valid: Callable[[Any], bool] | None = None
    """Links can hold anything. What fails this, or is not of the default's type, is ignored."""
    linked: bool = True

    def get(self, workspace: Workspace | None = None) -> T:
        value = super().get(workspace)
        fits = _same_shape(value, self.default) and (not self.valid or self.valid(value))
        return value if fits else self.default

    def _store(self, workspace: Workspace) -> dict[str, Any]:
        return workspace.linked if self.linked else workspace.unlinked


@dataclass(frozen=True)
class Derived(Generic[T]):
    """For a control that shows something worked out from what is kept, such as a part of it."""

    key: str
    value: T
    set: Callable[[Any], None]

    def get(self) -> T:
        return self.value


def one_of(options: Container[Any]) -> Callable[[Any], bool]:
    return lambda value: value in options


def between(least: float, most: float) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, int | float) and least <= value <= most


def last_result(slot: str, inputs: Hashable, compute: Callable[[], T]) -> T:
    """Compute again only when `inputs` change.

    Tokenizers can be among the inputs: they compare by identity, and never change.
    """
    cache = current().cache
    known = cache.get(slot)
    if known is None or known[0] != inputs:
        known = cache[slot] = (inputs, compute())
    return known[1]


def _same_shape(value: Any, default: Any) -> bool:
    if default is None:
        return value is None or isinstance(value, str | int | float)
    if isinstance(default, list):
        example = default[0] if default else ""
        return isinstance(value, list) and all(_same_shape(item, example) for item in value)
    return type(value) is type(default) or (type(value), type(default)) == (int, float)
