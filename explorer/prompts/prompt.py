"""The ids that a model is given, each tied to the part of the prompt that made it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from explorer.core.display import Drawable
from explorer.core.vocabulary import Kind, Vocabulary

if TYPE_CHECKING:
    import pandas as pd

TEMPLATE = "template"
"""The slot of a token that the format or the template adds by itself."""
PADDING = "padding"


@dataclass(frozen=True, repr=False)
class Prompt(Drawable):
    """Columns with one entry an id. What a prompt does not have is `None`."""

    drawn_by = "prompt"

    vocabulary: Vocabulary
    input_ids: list[int]
    slots: list[str]
    """The slot or message that each id comes from, or `TEMPLATE`."""
    context_ids: list[int] | None = None
    """What the model is given before it answers."""
    answer_ids: list[int] | None = None
    mask: list[bool] | None = None
    """True on the ids that the assistant must generate, and so is trained on."""
    warnings: tuple[str, ...] = ()
    nemo_ids: list[int] | None = None
    """What NeMo gives in place of `input_ids`, where it would silently differ."""
    roles: list[str] | None = None
    """The role of each id's turn."""
    languages: list[str] | None = None
    """The sub-tokenizer that each id belongs to."""
    text: str | None = None
    """The filled-in template, where the prompt was encoded from one."""
    max_length: int | None = None
    """The length of a context that the prompt was not truncated to. A drawing marks the place."""

    def __len__(self) -> int:
        return len(self.input_ids)

    def __repr__(self) -> str:
        answer = "" if self.answer_ids is None else f", {len(self.answer_ids):,} in the answer"
        warned = f", warnings: {len(self.warnings)}" if self.warnings else ""
        return f"<Prompt for {self.name}: {len(self):,} ids{answer}{warned}>"

    @property
    def name(self) -> str:
        return self.vocabulary.name

    @cached_property
    def pieces(self) -> list[str]:
        return [token.piece for token in self.vocabulary.lookup(self.input_ids)]

    @cached_property
    def kinds(self) -> list[Kind]:
        return [token.kind for token in self.vocabulary.lookup(self.input_ids)]

    @property
    def parts(self) -> list[str] | None:
        """`context` or `answer` for each id."""
        if self.context_ids is None:
            return None
        given = len(self.context_ids)
        return ["context"] * given + ["answer"] * (len(self) - given)

    def to_frame(self) -> pd.DataFrame:
        """A row an id: `id`, `piece`, `kind`, `slot`, and the other columns that it has."""
        import pandas as pd

        columns = {
            "id": self.input_ids,
            "piece": self.pieces,
            "kind": self.kinds,
            "slot": self.slots,
            "role": self.roles,
            "language": self.languages,
            "part": self.parts,
            "mask": self.mask,
        }
        return pd.DataFrame({name: cells for name, cells in columns.items() if cells is not None})
