"""The stages between a text and its ids."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

from explorer.core.display import Drawable
from explorer.core.vocabulary import Vocabulary

if TYPE_CHECKING:
    import pandas as pd


Method = Literal["added", "merges", "scores", "longest match", "lookup", "bytes", "opaque"]


class Step(NamedTuple):
    """A merge that was made, or an entry that matches, over the symbols `start:end` of a word."""

    start: int
    end: int
    piece: str
    value: float | None = None
    """A merge's rank, or a Unigram piece's score."""
    middle: int | None = None
    """Where the two halves of a merge met."""


class Part(NamedTuple):
    """A token, over the symbols `start:end` of a word. Fallback bytes share their symbol."""

    start: int
    end: int
    id: int


class Word(NamedTuple):
    """A pre-token or an added token: a stretch that no token reaches out of."""

    text: str
    method: Method
    symbols: list[str]
    steps: list[Step]
    parts: list[Part]

    @classmethod
    def whole(cls, text: str, method: Method, *ids: int) -> Word:
        return cls(text, method, [text], [], [Part(0, 1, token_id) for token_id in ids])

    @property
    def ids(self) -> list[int]:
        return [part.id for part in self.parts]

    def renumbered(self, offset: int) -> Word:
        return self._replace(parts=[part._replace(id=part.id + offset) for part in self.parts])


class Stages(NamedTuple):
    """What an adapter reports."""

    normalized: str
    words: list[Word]


@dataclass(frozen=True, eq=False, repr=False)
class Trace(Drawable):
    """A text's normalised form, its words, and the steps that made each word's tokens."""

    drawn_by = "trace"

    text: str
    normalized: str
    words: list[Word]
    vocabulary: Vocabulary
    real_ids: list[int]
    """What `encode` gives. `ids` are worked out from the steps, without looking at these."""

    def __repr__(self) -> str:
        counts = f"{len(self.words):,} pre-tokens, {len(self.ids):,} tokens"
        return f"<Trace by {self.vocabulary.name}: {counts}>"

    @property
    def pre_tokens(self) -> list[str]:
        return [word.text for word in self.words]

    @cached_property
    def ids(self) -> list[int]:
        return [part.id for word in self.words for part in word.parts]

    @property
    def faithful(self) -> bool:
        """Whether the steps end in the real ids. Under dropout, which is random, they may not."""
        return self.ids == self.real_ids

    def to_frame(self) -> pd.DataFrame:
        """A row a pre-token: its `method`, the number of `steps`, and its `pieces` and `ids`."""
        import pandas as pd

        lookup = self.vocabulary.lookup
        rows = [
            (word.text, word.method, len(word.steps), [t.piece for t in lookup(word.ids)], word.ids)
            for word in self.words
        ]
        return pd.DataFrame(rows, columns=["pre_token", "method", "steps", "pieces", "ids"])
