"""What extending or pruning gains and costs at each size, on text that it did not learn from."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from explorer.core.display import Drawable
from explorer.core.tokenizer import Tokenizer
from explorer.corpus import open_corpus, sample
from explorer.errors import ExplorerError
from explorer.loading import Spec, load
from explorer.support.progress import Progress
from explorer.support.text import readable
from explorer.training.adapting.extending import plan_extension
from explorer.training.adapting.mapping import with_id_map
from explorer.training.adapting.plan import Plan
from explorer.training.adapting.pruning import plan_pruning
from explorer.training.kinds import check_size
from explorer.training.splitting import split
from explorer.training.sweeping import score

if TYPE_CHECKING:
    import pandas as pd

_SHARES = {
    "extend": (1 / 16, 1 / 8, 1 / 4, 1 / 2, 3 / 4, 1),
    "prune": (1 / 10, 1 / 4, 2 / 5, 3 / 5, 4 / 5, 1),
}
_OTHER_TEXTS = 2000


@dataclass(frozen=True, eq=False, repr=False)
class Study(Drawable):
    """One extension or pruning, which can be had at any size up to its largest."""

    drawn_by = "adapting"

    _plan: Plan
    held_out: Mapping[str, list[str]]
    width: int | None
    """Parameters for each entry: the embedding's width, twice over if the output layer is apart."""
    floor: int | None
    """The held-out text's pre-tokens, if there is a pre-tokenizer. No vocabulary needs fewer."""
    _rows: dict[int | None, dict[str, Any]] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<Study: {self.kind} {self.original.name}, sizes to {self.sizes[-1]:,}>"

    @property
    def kind(self) -> str:
        return self._plan.kind

    @property
    def original(self) -> Tokenizer:
        return self._plan.original

    @property
    def notes(self) -> tuple[str, ...]:
        return self._plan.notes

    @property
    def sizes(self) -> list[int]:
        """Those that are measured: new entries when extending, and all entries when pruning."""
        return sorted(size for size in self._rows if size is not None)

    def tokenizer(self, size: int | None = None) -> Tokenizer:
        """By default the largest. Its files include `id_map.json`, the `old_ids` of each id."""
        new = self._plan.at(self.sizes[-1] if size is None else check_size(size))
        return with_id_map(self.original, new)

    def to_frame(self) -> pd.DataFrame:
        """The original and then a row a size: `entries`, held-out `tokens`, their `change` as a
        share, the share of text `lost`, and the change in `parameters`."""
        import pandas as pd

        frame = pd.DataFrame([self._rows[size] for size in (None, *self.sizes)])
        frame.insert(0, "size", pd.array([None, *self.sizes], "Int64"))
        frame.insert(3, "change", frame["tokens"] / frame["tokens"][0] - 1)
        rows = frame["entries"] - frame["entries"][0]
        frame["parameters"] = (rows * (self.width or np.nan)).astype("Int64")
        return frame

    def side_effects(self, size: int | None = None, other_text: Any = None) -> pd.DataFrame:
        """By group of other text, by default the built-in sample: the share of its documents that
        are `changed`, and the shortest `example` with its tokens' text `before` and `after`."""
        import pandas as pd

        new = self._plan.at(size or self.sizes[-1])
        # Other languages have models of their own there, and are cut with those.
        new = new.by_language.get(getattr(self.original, "lang", ""), new)
        groups: dict[str, list[str]] = {}
        for group, text in open_corpus(sample() if other_text is None else other_text).grouped():
            if text.strip() and len(texts := groups.setdefault(group, [])) < _OTHER_TEXTS:
                texts.append(text)
        rows = [{"group": name, **_changes(self.original, new, t)} for name, t in groups.items()]
        return pd.DataFrame(rows)

    def _measure(self, size: int | None) -> None:
        tokenizer = self.original if size is None else self._plan.at(size)
        [row] = score(self.held_out, [tokenizer]).to_dict("records")
        self._rows[size] = {"entries": row["size"], "tokens": row["tokens"], "lost": row["lost"]}


def study_extension(
    tokenizer: Spec,
    corpus: Any,
    n_tokens: int,
    *,
    lang: str | None = None,
    width: int | None = None,
    progress: Progress | bool | None = None,
    **reading: Any,
) -> Study:
    """Extend once on most of the corpus, and measure on the rest at sizes up to `n_tokens`."""
    old, (texts, held_out) = load(tokenizer), split(corpus, **reading)
    plan = plan_extension(old, texts, n_tokens, lang, progress)
    if not plan.sizes[-1]:
        raise ExplorerError(f"The text has nothing that {old.name} lacks. Give other text.")
    floor = None
    if old.describe()["pre_tokenizer"]:
        floor = sum(sum(old.count_words(texts).values()) for texts in held_out.values())
    return _measured(Study(plan, held_out, _width(old, width), floor), [], progress)


def study_pruning(
    tokenizer: Spec,
    corpus: Any,
    vocab_size: int | None = None,
    *,
    width: int | None = None,
    progress: Progress | bool | None = None,
    **reading: Any,
) -> Study:
    """Prune on most of the corpus, and measure on the rest at several sizes and `vocab_size`."""
    old, (texts, held_out) = load(tokenizer), split(corpus, **reading)
    plan = plan_pruning(old, texts, progress)
    asked = [] if vocab_size is None else [min(check_size(vocab_size), plan.sizes[-1])]
    return _measured(Study(plan, held_out, _width(old, width), None), asked, progress)


def _measured(study: Study, asked: list[int], progress: Progress | bool | None) -> Study:
    first, last = study._plan.sizes[0], study._plan.sizes[-1]
    spread = {first + round((last - first) * share) for share in _SHARES[study.kind]} - {0}
    for size in [*asked, None, *sorted(spread - {*asked})]:
        if callable(progress):
            progress(0, None)  # So that it can be stopped.
        study._measure(size)
    return study


def _width(tokenizer: Tokenizer, given: int | None) -> int | None:
    if given is not None:
        return check_size(given)
    stated = tokenizer.origin.config.get("parameters_per_entry")
    return stated if isinstance(stated, int) else None


def _changes(old: Tokenizer, new: Tokenizer, texts: Sequence[str]) -> dict[str, Any]:
    """By pieces, since pruning renumbers even what it leaves alone."""

    def pieces(tokenizer: Tokenizer) -> list[list[str]]:
        lookup = tokenizer.vocabulary.lookup
        return [[t.piece for t in lookup(ids)] for ids in tokenizer.encode_batch(texts)]

    cuts = zip(texts, pieces(old), pieces(new), strict=True)
    changed = [cut for cut in cuts if cut[1] != cut[2]]
    row = {"documents": len(texts), "changed": len(changed) / len(texts)}
    if not changed:
        return row | {"example": None, "before": None, "after": None}
    text = min(changed, key=lambda cut: len(cut[0]))[0]
    return row | _first_change(old, new, text)


def _first_change(old: Tokenizer, new: Tokenizer, text: str) -> dict[str, Any]:
    """The first word that is cut differently, or failing that the text."""
    adds_space = b"".join(old.vocabulary.bytes_of(old.encode("a"))).startswith(b" ")
    space = "" if adds_space else " "
    for example in (*(space + word for word in text.split()[:200]), text):
        tokens = (each.vocabulary.lookup(each.encode(example)) for each in (old, new))
        before, after = ([readable(token.bytes) for token in side] for side in tokens)
        if before != after:
            break
    return {"example": example, "before": before, "after": after}
