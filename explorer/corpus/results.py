"""What the results of `measure`, `score_boundaries` and `robustness` have in common."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar, Self

from explorer.core.display import Drawable
from explorer.core.tokenizer import Tokenizer
from explorer.corpus.measures import Measure
from explorer.corpus.settings import check_group
from explorer.errors import ExplorerError

if TYPE_CHECKING:
    import pandas as pd


class Results(Drawable, ABC):
    """Measures by tokenizer and group, which the same tables, charts and files can show."""

    keys: ClassVar[tuple[str, ...]] = ("group",)
    """The columns that, with `tokenizer`, tell the rows apart."""

    selected: list[Tokenizer]
    """With those that failed, so that the others keep their places and colours."""

    @property
    @abstractmethod
    def measures(self) -> Mapping[str, Measure]: ...

    @property
    @abstractmethod
    def meanings(self) -> Mapping[str, str]:
        """Captions for the measures whose headings do not say enough."""

    @property
    @abstractmethod
    def main_measures(self) -> Sequence[str]:
        """Those that a table shows unless others are chosen, the most telling first."""

    @property
    @abstractmethod
    def groups(self) -> list[str]: ...

    @property
    @abstractmethod
    def failures(self) -> dict[str, str]:
        """The tokenizers that could not be measured, and why."""

    @property
    @abstractmethod
    def notes(self) -> list[str]:
        """What was counted, what was left out and what was sampled."""

    @abstractmethod
    def to_frame(self) -> pd.DataFrame: ...

    @abstractmethod
    def verdict(self, group: str | None = None, labels: Mapping[str, str] | None = None) -> str: ...

    @abstractmethod
    def provenance(self) -> dict[str, Any]:
        """The tokenizers' hashes, the libraries' versions and the settings."""

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.verdict()}>"

    @property
    def tokenizers(self) -> list[Tokenizer]:
        failures = self.failures
        return [each for each in self.selected if each.name not in failures]

    @property
    def names(self) -> list[str]:
        return [tokenizer.name for tokenizer in self.tokenizers]

    def rows_of(self, group: str | None) -> pd.DataFrame:
        """`to_frame` for one group, or for all."""
        frame = self.to_frame()
        return frame[frame["group"].isin(self._chosen(group))].reset_index(drop=True)

    def _check_name(self, tokenizer: str) -> str:
        if tokenizer not in self.names:
            raise ExplorerError(f"{tokenizer!r} was not measured. Use one of: {self.names}.")
        return tokenizer

    def _chosen(self, group: str | None) -> list[str]:
        return self.groups if group is None else [check_group(group, self.groups)]


@dataclass(frozen=True, eq=False, repr=False)
class SettledResults(Results):
    """With no settings to change afterwards, so that its notes are written once."""

    selected: list[Tokenizer]
    _failures: dict[str, str]
    _notes: list[str]

    @property
    def failures(self) -> dict[str, str]:
        return dict(self._failures)

    @property
    def notes(self) -> list[str]:
        return list(self._notes)

    def with_note(self, note: str) -> Self:
        return replace(self, _notes=[*self._notes, note])


def frame_of(rows: Iterable[Any], columns: list[str] | None = None) -> pd.DataFrame:
    import pandas as pd

    return pd.DataFrame(list(rows), columns=columns)


def for_each(
    tokenizers: Sequence[Tokenizer], work: Callable[[Tokenizer], None], failures: dict[str, str]
) -> None:
    """Work with each tokenizer that has not failed yet, in threads. One failure leaves the rest."""

    def guarded(tokenizer: Tokenizer) -> None:
        try:
            work(tokenizer)
        except ExplorerError as error:
            failures[tokenizer.name] = str(error)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(guarded, [each for each in tokenizers if each.name not in failures]))
    if len(failures) == len(tokenizers):
        raise ExplorerError(failures[tokenizers[0].name])
