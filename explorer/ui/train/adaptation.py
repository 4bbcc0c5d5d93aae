"""What the Extend or Prune form asks for."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

from explorer.core.tokenizer import Tokenizer
from explorer.corpus import sample
from explorer.support.progress import Progress
from explorer.training import Study, extend, prune, study_extension, study_pruning
from explorer.training.adapting.mapping import with_id_map
from explorer.ui.corpus.source import Picked

EXTEND, PRUNE = "Extend", "Prune"


@dataclass(frozen=True)
class Adaptation:
    task: str
    base: Tokenizer
    picked: Picked
    group: str | None
    """Of the sample."""
    options: dict[str, Any] = field(default_factory=dict)

    @property
    def identity(self) -> Hashable:
        return self.task, self.base, self.picked.identity, self.group, repr(self.options)

    def study(self, progress: Progress | None) -> Study:
        study = study_extension if self.task == EXTEND else study_pruning
        return study(self.base, self._corpus(), progress=progress, **self.options)

    def make(self, size: int | None, progress: Progress) -> Tokenizer:
        """From all of the text: a study's own tokenizers lack what its held-out part needs."""
        adapt: Any = extend if self.task == EXTEND else prune
        new = adapt(self.base, self._corpus(), progress=progress, **self._sized(size))
        return with_id_map(self.base, new)

    def python(self, place: int, size: int | None) -> str:
        function = "study_extension" if self.task == EXTEND else "study_pruning"
        corpus = f"corpus[{self.group!r}]" if self.group else "corpus"

        def arguments(options: dict[str, Any]) -> str:
            named = "".join(f", {name}={value!r}" for name, value in options.items())
            return f"(tokenizers[{place}], {corpus}{named})"

        return (
            f"from explorer.training import {function}\n{self.picked.python}\n"
            f"study = {function}{arguments(self.options)}\n"
            f"adapted = explorer.{self.task.lower()}{arguments(self._sized(size))}\nstudy"
        )

    def _corpus(self) -> Any:
        return sample()[self.group] if self.group else self.picked.open()

    def _sized(self, size: int | None) -> dict[str, Any]:
        name = "n_tokens" if self.task == EXTEND else "vocab_size"
        return self.options | {name: size} if size else self.options
