"""What a diff finds."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

from explorer.core.display import Drawable
from explorer.support.wording import counted, joined

if TYPE_CHECKING:
    import pandas as pd

Stage = Literal[
    "added tokens",
    "normalizer",
    "pre-tokenizer",
    "vocabulary",
    "model",
    "numbering",
    "decoder",
    "refusal",
]
Section = Literal["configuration", "special tokens", "vocabulary", "model"]
By = Literal["ids", "pieces"]
Verdict = Literal["same", "different", "changed"]


class Difference(NamedTuple):
    """A short text that the two cut or decode differently. Ids are None where one refuses it."""

    text: str
    index: int  # type: ignore[assignment]
    """Of the first token that differs."""
    stage: Stage
    a_pieces: list[str] | None
    b_pieces: list[str] | None
    a_ids: list[int] | None
    b_ids: list[int] | None
    source: str
    a_decoded: str | None
    b_decoded: str | None
    original: str
    """The text that it was shrunk from."""


class Change(NamedTuple):
    """Something that the two declare differently, whether or not any ids show it."""

    section: Section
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
    decoded_differently: int
    """How many of the differing texts have the same tokens in both."""
    changed_parts: list[str]
    """The parts, such as `merges`, whose changes make the two differ even if no text shows it."""
    caveats: list[str]
    """Changed parts that the verdict leaves out, such as `chat template`."""

    def __repr__(self) -> str:
        return f"<Diff: {self.summary}>"

    @property
    def verdict(self) -> Verdict:
        """`different` if a text shows it, `changed` if only the files do, and otherwise `same`."""
        if any(self.differing.values()):
            return "different"
        return "changed" if self.changed_parts else "same"

    @property
    def identical(self) -> bool:
        return self.verdict == "same"

    @property
    def stages(self) -> dict[str, int]:
        """How many of the differences each stage is at fault for, the most first."""
        return dict(Counter(each.stage for each in self.differences).most_common())

    @property
    def summary(self) -> str:
        both, total = f"{self.a} and {self.b}", counted(sum(self.tried.values()), "text")
        if self.verdict == "different":
            counts = (f"{s}: {self.differing[s]:,} of {n:,}" for s, n in self.tried.items())
            return (
                f"{both} {self._how_they_differ()} of {total} tried ({', '.join(counts)}); "
                f"at fault: {', '.join(self.stages)}."
            )
        sources = ", ".join(f"{source}: {count:,}" for source, count in self.tried.items())
        tried = f"{total} tried ({sources})"
        if self.verdict == "changed":
            parts = joined([*self.changed_parts, *self.caveats])
            return f"{both} differ in their {parts}, though none of the {tried} shows it."
        caveat = f", but differ in their {joined(self.caveats)}" if self.caveats else ""
        return f"{both} give the same {self.by} on all {tried}{caveat}."

    def _how_they_differ(self) -> str:
        cut, decoded = sum(self.differing.values()), self.decoded_differently
        ways = {f"give different {self.by}": cut - decoded, "decode differently": decoded}
        return joined([f"{way} on {count:,}" for way, count in ways.items() if count])

    def to_frame(self) -> pd.DataFrame:
        """A row a difference."""
        import pandas as pd

        # Without the originals, which can be whole documents.
        rows = [difference[:-1] for difference in self.differences]
        return pd.DataFrame(rows, columns=list(Difference._fields[:-1]))

    def changes_frame(self) -> pd.DataFrame:
        """A row a change in configuration, special tokens, vocabulary or model."""
        import pandas as pd

        return pd.DataFrame(self.changes, columns=list(Change._fields))
