"""How much a larger vocabulary gains, on held-out text."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from explorer import limits
from explorer.core.display import Drawable
from explorer.core.tokenizer import Tokenizer
from explorer.errors import ExplorerError
from explorer.loading import Specs, load_all
from explorer.support.progress import Progress
from explorer.support.wording import unused_name
from explorer.training import huggingface, sentencepiece
from explorer.training.fairness import unseen
from explorer.training.feeding import Files
from explorer.training.kinds import check_size
from explorer.training.splitting import split
from explorer.training.trainer import TRAINERS, from_files, take_reading, train

if TYPE_CHECKING:
    import pandas as pd

_CUTTERS: dict[str, Callable[[Files, int], Files]] = {
    "byte-bpe": huggingface.cut,
    "sentencepiece-bpe": huggingface.cut,
    "sp-bpe": sentencepiece.cut,
}


@dataclass(frozen=True, eq=False, repr=False)
class Sweep(Drawable):
    drawn_by = "training"

    kind: str
    tokenizers: dict[int, Tokenizer]
    """By real size. Sizes that the corpus is too small for come to the same one."""
    _frame: pd.DataFrame
    left_out: str = ""
    """A sentence on any reference that was trained on the held-out text too."""

    def __repr__(self) -> str:
        return f"<Sweep of {self.kind}: {', '.join(map(str, self.tokenizers))} entries>"

    def to_frame(self) -> pd.DataFrame:
        """A row a size and a row a reference: the columns of `score`, and `trained`."""
        return self._frame.copy()


def sweep(
    corpus: Any,
    kind: str,
    sizes: Iterable[int],
    references: Specs = (),
    *,
    progress: Progress | bool | None = None,
    **options: Any,
) -> Sweep:
    """Train at each size on most of the corpus, and measure on the rest. BPE trains only once."""
    import pandas as pd

    if kind not in TRAINERS:
        raise ExplorerError(f"There is no sweep for {kind!r}. Choose from: {', '.join(TRAINERS)}.")
    ordered = sorted(set(map(check_size, sizes if isinstance(sizes, Iterable) else [sizes])))
    if not ordered:
        raise ExplorerError("No sizes were given. Give some, such as 1000, 2000 and 4000.")
    limits.check(len(ordered), limits.TOKENIZERS, "The sweep", "sizes", "Remove some.")
    others = load_all(references) if references else []
    texts, held_out = split(corpus, **take_reading(options))
    others, left_out = unseen(texts.whole, others)

    if kind in _CUTTERS:
        files = train(texts, kind, ordered[-1], progress=progress, **options).files()
        files = {name: data for name, data in files.items() if name.startswith("tokenizer.")}
        trained = [from_files(_CUTTERS[kind](files, size)) for size in ordered]
    else:
        trained = [train(texts, kind, size, progress=progress, **options) for size in ordered]
    taken = [other.name for other in others]
    by_size = {len(each.vocabulary): each for each in trained}
    by_size = {
        size: each.renamed(unused_name(f"{kind}-{size}", taken)) for size, each in by_size.items()
    }

    tables = [score(held_out, list(by_size.values())).assign(trained=True)]
    tables += [score(held_out, others).assign(trained=False)] if others else []
    return Sweep(kind, by_size, pd.concat(tables, ignore_index=True), left_out)


def score(held_out: Mapping[str, list[str]], tokenizers: Specs) -> pd.DataFrame:
    """A row a tokenizer, in the order given. A `lossy` one loses too much of a group to be ranked."""
    from explorer.corpus import measure

    report = measure(held_out, tokenizers)
    frame = report.ranking().set_index("tokenizer").loc[report.names].reset_index()
    frame["size"] = [len(tokenizer.vocabulary) for tokenizer in report.tokenizers]
    frame["lossy"] = frame["rank"].isna()
    return frame[["tokenizer", "size", "tokens", "bytes_per_token", "lost", "lossy"]]
