"""The choices behind a report's figures."""

from dataclasses import dataclass
from numbers import Integral, Real

from explorer.corpus.reading.line_for_line import ENGLISH
from explorer.errors import ExplorerError


@dataclass(frozen=True)
class Settings:
    base: str | None = None
    """The group that premiums are relative to. None: English if there is one, else the first."""
    parallel: bool | None = None
    """Whether groups of as many documents are translations. None: only if that shows."""
    context: int = 2048
    """The number of tokens above which a document is too long."""
    price: float | None = None
    """Of a million tokens."""
    alpha: float = 2.5
    """The order of the Rényi entropy."""
    exact: bool = False
    """Whether continued words and round trips are counted on every document, or on a sample."""
    seed: int = 0

    def __post_init__(self) -> None:
        _require("context", self.context, Integral, 1, "a whole number from 1")
        _require("seed", self.seed, Integral, 0, "a whole number from 0")
        _require("alpha", self.alpha, Real, 0, "a number from 0")
        _require("price", 0 if self.price is None else self.price, Real, 0, "a number from 0")

    def base_among(self, groups: list[str]) -> str:
        if self.base is None:
            return next(filter(ENGLISH.search, groups), groups[0])
        return check_group(self.base, groups)


def check_group(group: str, groups: list[str]) -> str:
    if group not in groups:
        raise ExplorerError(f"There is no group {group!r}. Use one of: {', '.join(groups[:30])}.")
    return group


def _require(name: str, value: float, kind: type, least: int, wanted: str) -> None:
    if not isinstance(value, kind) or not least <= value < 2**63:
        raise ExplorerError(f"The {name} cannot be {value!r}. Give {wanted}.")
