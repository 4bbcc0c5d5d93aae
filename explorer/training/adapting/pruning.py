"""`prune`: only the entries that a corpus needs, or the best of those."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from explorer.backends.common.added_tokens import any_of
from explorer.core import fallback
from explorer.core.model import Model
from explorer.core.tokenizer import Tokenizer
from explorer.loading import Spec, load
from explorer.support.progress import Progress, reporting
from explorer.training.adapting import dropping
from explorer.training.adapting.plan import Plan, model_of
from explorer.training.feeding import Feeder
from explorer.training.kinds import check_size
from explorer.training.texts import Texts, opened


def prune(
    tokenizer: Spec,
    corpus: Any,
    vocab_size: int | None = None,
    *,
    name: str | None = None,
    progress: Progress | bool | None = None,
    **reading: Any,
) -> Tokenizer:
    """A tokenizer that cuts the corpus as before, with no entry to spare. With `vocab_size`, the
    entries whose loss costs least go too. The ids keep their order; `id_map` pairs them.

    >>> small = prune("demo-byte-bpe", ["the owl"])
    >>> small.tokenize("the owl").pieces == load("demo-byte-bpe").tokenize("the owl").pieces
    True
    """
    size = None if vocab_size is None else check_size(vocab_size)
    plan = plan_pruning(load(tokenizer), opened(corpus, **reading), progress, size is not None)
    return plan.at(size or plan.sizes[-1], name)


def plan_pruning(
    old: Tokenizer, texts: Texts, progress: Progress | bool | None, to_any_size: bool = True
) -> Plan:
    model = model_of(old, "prune")
    with reporting(progress, "Pruning") as report:
        feeder = Feeder(texts.size, report, by_line=False)
        counts = _counts(old, feeder.batches(texts, whole=True))
    uses = {piece: int(counts[i]) for piece, i in model.entries.items() if counts[i]}
    fixed = _fixed_ids(old, model)
    staying = {piece for piece, i in model.entries.items() if i in fixed}
    needs = dropping.needs(model, uses, staying)
    order = dropping.order(needs, uses, staying) if to_any_size else []
    kept = fixed | {model.entries[piece] for piece in needs.pieces}

    def build(size: int) -> Tokenizer:
        gone = {model.entries[piece] for piece in order[: len(kept) - size]}
        new_ids = {old_id: i for i, old_id in enumerate(sorted(kept - gone))}
        return old.with_model(_restricted(model, new_ids), new_ids)

    return Plan("prune", old, range(len(kept) - len(order), len(kept) + 1), build, feeder)


def _counts(tokenizer: Tokenizer, batches: Iterable[list[str]]) -> np.ndarray:
    """Text beside a special token's name is cut in one way if that is matched, and another if not."""
    counts = np.zeros(tokenizer.n_words, np.int64)
    names = frozenset(tokenizer.special_tokens)
    for batch in batches:
        named = list(filter(any_of(names).search, batch)) if names else []
        ids = tokenizer.encode_batch(batch, parse_special=False) + tokenizer.encode_batch(named)
        counts += np.bincount(np.fromiter(chain.from_iterable(ids), np.int64), None, len(counts))
    return counts


def _fixed_ids(tokenizer: Tokenizer, model: Model) -> set[int]:
    """What always stays, so that no text is lost that was not lost before."""
    if tokenizer.byte_level:
        bytes_ = (i for piece, i in model.entries.items() if len(model.symbols(piece)) == 1)
    else:
        singles = (*fallback.PIECES, "▁")
        lacking = (
            data.decode("latin-1") for p, data in fallback.BYTES.items() if p not in model.entries
        )
        stand_ins = lacking if fallback.PIECES[-1] in model.entries else ()
        bytes_ = (model.entries[p] for p in chain(singles, stand_ins) if p in model.entries)
    with_roles = chain(tokenizer.roles.values(), *tokenizer.frames)
    added = (token.id for token in tokenizer.added_tokens)
    return {*bytes_, *added, *(i for i in with_roles if isinstance(i, int))}


def _restricted(model: Model, new_ids: dict[int, int]) -> Model:
    entries = {piece: new_ids[i] for piece, i in model.entries.items() if i in new_ids}
    merges = [
        (left, right)
        for left, right in model.merges
        if left in entries and right in entries and model.joined(left, right) in entries
    ]
    scores = {piece: model.scores[piece] for piece in entries if model.scores}
    settings = dict(model.settings)
    if settings.get("unk_id") is not None:
        settings["unk_id"] = new_ids[settings["unk_id"]]
    return replace(model, entries=entries, merges=merges, scores=scores, settings=settings)
