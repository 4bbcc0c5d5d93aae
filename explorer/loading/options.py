"""What a reader is given: the files, the keyword options, and a record of what it assumed."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from explorer.core.origin import Origin, Setting
from explorer.errors import ExplorerError
from explorer.loading.files import File

_ON_THE_HUB = re.compile(r".*@[0-9a-f]{40}.*")


class Options:
    def __init__(
        self,
        origin: Origin,
        given: Mapping[str, Any],
        files: Sequence[File] = (),
        engine: str | None = None,
    ) -> None:
        self.files, self.engine = files, engine
        self._origin = origin
        self._given = dict(given)
        self._settings: dict[str, Setting] = {}
        self.name = origin.name
        self.config = origin.config

    def note(self, how: str) -> None:
        self._origin = replace(self._origin, source=f"{self._origin.source}, {how}")

    def state(self, facts: Mapping[str, Any], *, whole: bool = False) -> None:
        """Add to the configuration what a reader found inside its file, or replace it `whole`."""
        self.config = facts if whole else {**self.config, **facts}
        self._origin = replace(self._origin, config=self.config)

    def label(self, title: str) -> None:
        """Name the tokenizer by its model, if it is a lone file. A repo's name says more."""
        if len(self.files) == 1 and not _ON_THE_HUB.fullmatch(self._origin.source):
            self._origin = replace(self._origin, name=title)

    def given(self, name: str) -> bool:
        return self._given.get(name) is not None

    def take(
        self,
        name: str,
        assumption: Any,
        *,
        stated: Any = None,
        kind: type | tuple[type, ...] | None = None,
        choices: Sequence[str] = (),
        meaning: Callable[[str], str] = str,
    ) -> Any:
        """The caller's value, else the one `stated` in the files, else the assumption."""
        chosen = self._given.get(name)
        chosen = stated if chosen is None else chosen
        if chosen is not None and not isinstance(chosen, kind or type(assumption)):
            raise ExplorerError(
                f"The option {name} of {self.name} cannot be {chosen!r:.80}. "
                f"Give a value like {assumption!r:.80}."
            )
        chosen = meaning(chosen) if isinstance(chosen, str) else chosen
        if chosen is not None and choices and chosen not in choices:
            raise ExplorerError(
                f"The option {name} of {self.name} cannot be {chosen!r}. "
                f"Choose from: {', '.join(choices)}."
            )
        value = assumption if chosen is None else chosen
        self._settings[name] = Setting(name, value, chosen is None, tuple(choices))
        return value

    def origin(self) -> Origin:
        """Call after the last `take`. An option that nothing took is an error."""
        if unused := [name for name in self._given if name not in self._settings]:
            known = ", ".join(self._settings) or "none"
            raise ExplorerError(f"{self.name} has no option {unused[0]}. Its options: {known}.")
        return replace(self._origin, settings=tuple(self._settings.values()))
