"""One text, cut by several tokenizers."""

from __future__ import annotations

import inspect
import itertools
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from explorer import limits
from explorer.analysis.alignment import Alignment, align
from explorer.core.display import LiveDrawable
from explorer.core.tokenization import Tokenization
from explorer.core.tokenizer import Tokenizer
from explorer.errors import ExplorerError
from explorer.loading import Specs, load_all
from explorer.support.text import clean

if TYPE_CHECKING:
    import pandas as pd

_WORTH_THREADS = 10_000
_COLUMNS = ("pieces", "ids", "substrings", "kinds")
_OPTIONS = list(inspect.signature(Tokenizer.tokenize).parameters)[2:]


def compare(text: str, tokenizers: Specs, **options: Any) -> Comparison:
    """Cut one text with several tokenizers. The options are those of `Tokenizer.encode`.

    >>> compare("né", ["bytes"]).to_frame()["tokens"].tolist()
    [3]
    """
    comparison = Comparison(text, load_all(tokenizers), **options)
    for failure in comparison.failures.values():
        raise failure
    return comparison


class Comparison(LiveDrawable):
    """`tokenizations` and `failures` are by name: one tokenizer's error spares the others."""

    def __init__(self, text: str, tokenizers: Sequence[Tokenizer], **options: Any) -> None:
        if unknown := [name for name in options if name not in _OPTIONS]:
            raise ExplorerError(
                f"compare has no option {unknown[0]}. Its options: {', '.join(_OPTIONS)}."
            )
        self.text = clean(text) + clean(options.get("pair") or "")
        check_length(len(self.text))
        self.tokenizers = tokenizers
        self.options = options
        self.tokenizations: dict[str, Tokenization] = {}
        self.failures: dict[str, ExplorerError] = {}

        def attempt(tokenizer: Tokenizer) -> Tokenization | ExplorerError:
            try:
                return tokenizer.tokenize(text, **options)
            except ExplorerError as error:
                return error

        run: Any = _pool(os.getpid()).map if len(text) > _WORTH_THREADS else map
        for tokenizer, result in zip(tokenizers, run(attempt, tokenizers), strict=True):
            if isinstance(result, Tokenization):
                self.tokenizations[tokenizer.name] = result
            else:
                self.failures[tokenizer.name] = result

    def __repr__(self) -> str:
        counts = ", ".join(f"{name} {len(cut):,}" for name, cut in self.tokenizations.items())
        return f"<Comparison of {len(self.text):,} characters: {counts}>"

    def __getitem__(self, name: str) -> Tokenization:
        if name not in (names := list(self.tokenizations)):
            raise ExplorerError(f"{name!r:.80} was not compared. Choose from: {', '.join(names)}.")
        return self.tokenizations[name]

    @cached_property
    def alignment(self) -> Alignment:
        return align(self.text, list(self.tokenizations.values()))

    def to_frame(self) -> pd.DataFrame:
        """A row a tokenizer: `tokens`, `bytes_per_token`, and what was lost."""
        import pandas as pd

        return pd.DataFrame(
            {"tokenizer": name, **summarize(cut)} for name, cut in self.tokenizations.items()
        )

    def aligned(self, column: str = "pieces", *, inserted: bool = False) -> pd.DataFrame:
        """A row a stretch at whose ends all cut, with each tokenizer's `pieces` or `ids` for it.

        BOS, EOS and the frame stand for no text. With `inserted`, they get rows of their own.
        """
        import pandas as pd

        if column not in _COLUMNS:
            raise ExplorerError(f"column is {column!r:.80}. Choose from: {', '.join(_COLUMNS)}.")
        cuts = self.alignment.cuts.tolist()
        columns: dict[str, Any] = {
            "start": cuts[:-1],
            "text": [self.text[start:end] for start, end in itertools.pairwise(cuts)],
            "agreed": self.alignment.agreed,
        }
        for name, cut in self.tokenizations.items():
            values = np.array(getattr(cut, column), object)[~cut.inserted].tolist()
            firsts = [*cut.starts[~cut.inserted].searchsorted(cuts[:-1]).tolist(), len(values)]
            columns[name] = [values[a:b] for a, b in itertools.pairwise(firsts)]
        frame = pd.DataFrame(columns)
        if not inserted or not (rows := self._inserted_rows(column)):
            return frame
        parts = [pd.DataFrame(rows), frame] if len(frame) else [pd.DataFrame(rows)]
        return pd.concat(parts).sort_values("start", kind="stable", ignore_index=True)

    def _inserted_rows(self, column: str) -> list[dict[str, Any]]:
        by_start: dict[int, dict[str, list[Any]]] = {}
        for name, cut in self.tokenizations.items():
            for index in np.flatnonzero(cut.inserted):
                cells = by_start.setdefault(
                    int(cut.starts[index]), {n: [] for n in self.tokenizations}
                )
                cells[name].append(getattr(cut, column)[index])
        return [
            {"start": start, "text": "", "agreed": len(set(map(len, cells.values()))) == 1, **cells}
            for start, cells in by_start.items()
        ]


@cache
def _pool(process_id: int) -> ThreadPoolExecutor:
    """Lasting threads keep their memory between keystrokes. A forked process needs its own."""
    return ThreadPoolExecutor(os.cpu_count())


def check_length(characters: int) -> None:
    remedy = "Shorten it, or measure it as a corpus."
    limits.check(characters, limits.VIEW_CHARACTERS, "The text", "characters", remedy)


def summarize(cut: Tokenization) -> dict[str, Any]:
    """Bytes per token leaves out inserted tokens and truncated text."""
    own_tokens = len(cut) - int(cut.inserted.sum())
    size = len(cut.text.encode()) - sum(len(cut.text[a:b].encode()) for a, b in cut.truncated)
    return {
        "tokens": len(cut),
        "bytes_per_token": size / own_tokens if own_tokens else None,
        "unknown_tokens": int(cut.is_kind("unknown").sum()),
        "dropped_characters": len(cut.dropped),
    }
