"""The library's models as plain values."""

import json
from collections.abc import Mapping
from typing import Any

import tokenizers
from tokenizers import models

from explorer.core.model import Model


def to_model(library_model: Any) -> Model:
    from explorer.backends.huggingface.columns import to_columns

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
