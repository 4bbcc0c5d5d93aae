"""Input that something replaced, and the way back to it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from explorer import limits
from explorer.ui.session.values import Held


@dataclass(frozen=True, eq=False)
class Replaced:
    what: str
    values: Mapping[Held[Any], Any]


REPLACED: Held[tuple[Replaced, ...]] = Held("history.replaced", ())
"""The latest first."""
_WRITTEN: Held[dict[str, Any]] = Held("history.written", {})


def overwrite(what: str, changes: Mapping[Any, Any]) -> None:
    """Set values over a user's input, which Undo then offers under the name `what`.

    Defaults, and what an earlier call wrote, are nobody's input.
    """
    written = _WRITTEN.get()
    before = {value: value.get() for value in changes}
    if any(
        old not in (changes[value], value.default, written.get(value.key, value.default))
        for value, old in before.items()
    ):
        REPLACED.set((Replaced(what, before), *REPLACED.get())[: limits.UNDO_STEPS])
    for value, new in changes.items():
        value.set(new)
    _WRITTEN.set(written | {value.key: new for value, new in changes.items()})


def bring_back(replaced: Replaced) -> None:
    """What it displaces can be brought back in turn."""
    REPLACED.set(tuple(each for each in REPLACED.get() if each is not replaced))
    overwrite(replaced.what, replaced.values)
    own = {value.key for value in replaced.values}
    _WRITTEN.set({key: value for key, value in _WRITTEN.get().items() if key not in own})
