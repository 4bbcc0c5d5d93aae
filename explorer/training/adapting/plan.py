"""What extending and pruning share: one piece of work gives a tokenizer of any size."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from explorer.core.model import Model
from explorer.core.tokenizer import Tokenizer
from explorer.errors import ExplorerError
from explorer.training.feeding import Feeder
from explorer.training.records import recorded


@dataclass(frozen=True)
class Plan:
    """A size counts new entries when extending, and all entries when pruning."""

    kind: str
    original: Tokenizer
    sizes: range
    build: Callable[[int], Tokenizer]
    feeder: Feeder
    notes: tuple[str, ...] = ()

    def at(self, size: int, name: str | None = None) -> Tokenizer:
        if size < self.sizes[0]:
            raise ExplorerError(
                f"A size of {size:,} is below what this text and the entries that always stay "
                f"need. Ask for at least {self.sizes[0]:,}."
            )
        built, base = self.build(min(size, self.sizes[-1])), self.original
        change = len(built.vocabulary) - len(base.vocabulary)
        record: dict[str, Any] = {"kind": self.kind, "base": base.name, "asked": size}
        record |= {"change": change, "notes": list(self.notes)}
        record |= {"documents": self.feeder.documents, "bytes": self.feeder.bytes}
        short = base.name.replace("\\", "/").rpartition("/")[2]
        suffix = f"+{change}" if self.kind == "extend" else f"-pruned-{len(built.vocabulary)}"
        return recorded(built, name or short + suffix, record)


def model_of(tokenizer: Tokenizer, verb: str) -> Model:
    if (
        not tokenizer.can_change_model
        or not tokenizer.model
        or tokenizer.model.algorithm == "lookup"
    ):
        raise ExplorerError(
            f"Cannot {verb} {tokenizer.name}, which is {tokenizer.describe()['algorithm']}. "
            "Choose a BPE, Unigram or WordPiece tokenizer with one vocabulary."
        )
    return tokenizer.model
