"""What a diff finds."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

from explorer.core.display import Drawable

if TYPE_CHECKING:
    import pandas as pd

Stage = Literal[
    "added tokens", "normalizer", "pre-tokenizer", "vocabulary", "model", "numbering", "refusal"
]
By = Literal["ids", "pieces"]

# Changes that matter even when the ids of every text agree.
_UNSEEN = {
    "frame": "add different special tokens around a text",
    "chat template": "have different chat templates",
    "not in the other": "do not have the same entries",
}


class Difference(NamedTuple):
    """A short text that the two cut differently. Ids are None where a tokenizer refuses it."""

    text: str
    index: int  # type: ignore[assignment]
    """Of the first token that differs."""
    stage: Stage
    a_pieces: list[str] | None
    b_pieces: list[str] | None
    a_ids: list[int] | None
    b_ids: list[int] | None
    source: str
    original: str
    """The text that it was shrunk from."""


class Change(NamedTuple):
    """Something that the two declare differently, whether or not any ids show it."""

    section: Literal["configuration", "special tokens", "vocabulary"]
    item: str
    a: str | None
    b: str | None


@dataclass(frozen=True, eq=False, repr=False)
class Diff(Drawable):
    """`tried` and `differing` count texts by source. `differences` are examples of the latter."""

    drawn_by = "diff"

    a: str
    b: str
    by: By
    changes: list[Change]
    differences: list[Difference]
    tried: dict[str, int]
    differing: dict[str, int]

    def __repr__(self) -> str:
        return f"<Diff: {self.summary}>"

    @property
    def identical(self) -> bool:
        """Whether the two agreed on every text that was tried."""
        return not any(self.differing.values())

    @property
    def stages(self) -> dict[str, int]:
        """How many of the differences each stage is at fault for, the most first."""
        return dict(Counter(each.stage for each in self.differences).most_common())

    @property
    def summary(self) -> str:
        sources = ", ".join(f"{source}: {count:,}" for source, count in self.tried.items())
        tried = f"{sum(self.tried.values()):,} texts tried ({sources})"
        if self.identical:
            unseen = [_UNSEEN[change.item] for change in self.changes if change.item in _UNSEEN]
            caveat = f", but {' and '.join(unseen)}" if unseen else ""
            return f"{self.a} and {self.b} give the same {self.by} on all {tried}{caveat}."
        return (
            f"{self.a} and {self.b} give different {self.by} on {sum(self.differing.values()):,} "
            f"of {tried}; at fault: {', '.join(self.stages)}."
        )

    def to_frame(self) -> pd.DataFrame:
        """A row a difference."""
        import pandas as pd

        # Without the originals, which can be whole documents.
        rows = [difference[:-1] for difference in self.differences]
        return pd.DataFrame(rows, columns=list(Difference._fields[:-1]))

    def changes_frame(self) -> pd.DataFrame:
        """A row a change in configuration, special tokens or vocabulary."""
        import pandas as pd

        return pd.DataFrame(self.changes, columns=list(Change._fields))
