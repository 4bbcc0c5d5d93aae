"""The library's models as plain values."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import msgspec
import tokenizers
from tokenizers import models

from explorer.core.model import Algorithm, Model

_ALGORITHMS: dict[str, Algorithm] = {
    "BPE": "merges",
    "Unigram": "unigram",
    "WordPiece": "wordpiece",
    "WordLevel": "lookup",
}


class _Scored(msgspec.Struct, array_like=True, gc=False):
    """As lists, a large vocabulary's pairs would keep the garbage collector busy."""

    piece: str
    score: float


class Columns(NamedTuple):
    """A model without the cost of tables by piece."""

    algorithm: Algorithm
    pieces: list[str]
    ids: Sequence[int]
    scores: list[float]
    merges: list[tuple[str, str]]
    settings: dict[str, Any]


def to_columns(library_model: Any) -> Columns:
    decode = msgspec.json.decode
    state = decode(library_model.__getstate__(), type=dict[str, msgspec.Raw])
    algorithm, vocab = _ALGORITHMS[decode(state.pop("type"))], state.pop("vocab")
    merges = decode(state.pop("merges", b"[]"), type=list[tuple[str, str]])
    settings = {name: decode(value) for name, value in state.items()}
    if algorithm != "unigram":
        ids = decode(vocab)
        return Columns(algorithm, list(ids), list(ids.values()), [], merges, settings)
    scored = decode(vocab, type=list[_Scored])
    pieces, scores = [each.piece for each in scored], [each.score for each in scored]
    return Columns(algorithm, pieces, range(len(pieces)), scores, merges, settings)


def to_model(library_model: Any) -> Model:
    algorithm, pieces, ids, scores, merges, settings = to_columns(library_model)
    entries = dict(zip(pieces, ids, strict=True))
    return Model(algorithm, entries, merges, dict(zip(pieces, scores, strict=False)), settings)


def from_model(model: Model) -> Any:
    settings = {name: value for name, value in model.settings.items() if value is not None}
    if model.algorithm == "unigram":
        in_order = sorted(model.entries, key=model.entries.__getitem__)
        scored = [(piece, model.scores[piece]) for piece in in_order]
        return models.Unigram(scored, settings.get("unk_id"), settings.get("byte_fallback", False))
    if model.algorithm == "merges":
        return models.BPE(dict(model.entries), list(model.merges), **settings)
    kind = models.WordPiece if model.algorithm == "wordpiece" else models.WordLevel
    return kind(dict(model.entries), **settings)


def count_words(like: tokenizers.Tokenizer, texts: list[str]) -> dict[str, int]:
    """A trainer counts pre-tokens on every core, and its state has the counts."""
    counter = tokenizers.Tokenizer(models.WordLevel())
    counter.normalizer, counter.pre_tokenizer = like.normalizer, like.pre_tokenizer
    trainer = tokenizers.trainers.WordLevelTrainer(vocab_size=1, show_progress=False)
    counter.train_from_iterator(texts, trainer)
    return json.loads(trainer.__getstate__())["WordLevelTrainer"]["words"]


def renumbered_frame(post_processor: Any, new_ids: Mapping[int, int]) -> Any:
    def renumber(step: dict[str, Any]) -> dict[str, Any]:
        if "ids" in step and "tokens" in step:
            step["ids"] = [new_ids[i] for i in step["ids"]]
        if step.get("type") in ("BertProcessing", "RobertaProcessing"):
            step |= {role: [step[role][0], new_ids[step[role][1]]] for role in ("sep", "cls")}
        return step

    holder = tokenizers.Tokenizer(models.WordLevel())
    holder.post_processor = post_processor
    content = json.loads(holder.to_str(), object_hook=renumber)
    return tokenizers.Tokenizer.from_str(json.dumps(content)).post_processor
