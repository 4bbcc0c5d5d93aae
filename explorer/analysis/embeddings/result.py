"""The scores of a model's tokens."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import NDArray

from explorer.core.display import Drawable
from explorer.core.vocabulary import Vocabulary
from explorer.support.text import readable
from explorer.support.wording import counted

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Undertrained(Drawable):
    """The lower a token's score, the less training has moved its row."""

    drawn_by = "undertrained"

    name: str
    vocabulary: Vocabulary
    scores: NDArray[np.float64]
    """One for each row of the matrix."""
    measure: Literal["cosine distance", "norm"]
    tensor: str
    tied: bool
    unused: list[int]
    """The rows that the scores were checked against."""
    unused_score: float
    rows_without_token: list[int]
    tokens_without_row: list[int]
    notes: list[str]
    """What the score is, and where rows and tokens do not pair up."""

    def __repr__(self) -> str:
        return f"<Undertrained in {self.summary}>"

    @cached_property
    def typical_score(self) -> float:
        with_token = np.delete(self.scores, self.rows_without_token)
        return float(np.nanmedian(with_token))

    @property
    def threshold(self) -> float:
        """Below this, a token is twice as near to an unused one as to a typical one."""
        return (2 * self.unused_score + self.typical_score) / 3

    @property
    def summary(self) -> str:
        return (
            f"{self.name}: {counted(int(self._frame['candidate'].sum()), 'candidate')} among "
            f"{counted(len(self.vocabulary), 'token')}, with a {self.measure} under "
            f"{self.threshold:.3g} where the median is {self.typical_score:.3g}."
        )

    def to_frame(self) -> pd.DataFrame:
        """A row an entry, the least trained first. One that has no row has no score, and leads."""
        return self._frame.copy()

    def candidates(self) -> pd.DataFrame:
        """Those under the threshold, with the longer tokens that each is `part_of`.

        A token is often rare because nearly all its text goes to one of those.
        """
        return self._candidates.copy()

    @cached_property
    def _frame(self) -> pd.DataFrame:
        import pandas as pd

        frame = self.vocabulary.to_frame()[["id", "piece", "kind"]]
        frame.insert(2, "score", frame["id"].map(pd.Series(self.scores)))
        ordinary = (frame["kind"] == "text") & ~frame["id"].isin(self.unused)
        frame["candidate"] = ordinary & (frame["score"] < self.threshold)
        return frame.sort_values("score", kind="stable", na_position="first", ignore_index=True)

    @cached_property
    def _candidates(self) -> pd.DataFrame:
        frame = self._frame.loc[self._frame["candidate"], ["id", "piece", "score"]]
        data = [token.bytes for token in self.vocabulary.lookup(frame["id"].tolist())]
        holders = _holders(set(data), self.vocabulary.bytes)
        frame.insert(2, "text", list(map(readable, data)))
        frame["part_of"] = [list(map(readable, holders[each])) for each in data]
        return frame.reset_index(drop=True)


def _holders(parts: set[bytes], tokens: list[bytes]) -> dict[bytes, list[bytes]]:
    """For each part, the longer tokens that hold it, the shortest first."""
    sizes = sorted(set(map(len, parts)))
    holders: dict[bytes, list[bytes]] = defaultdict(list)
    for token in sorted(dict.fromkeys(tokens), key=len):
        length = len(token)
        inside = (token[at : at + n] for n in sizes if n < length for at in range(length - n + 1))
        for part in parts.intersection(inside):
            holders[part].append(token)
    return holders
