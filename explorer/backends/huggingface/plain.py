"""The library's models as plain values."""

import json
from typing import Any

from explorer.core.model import Algorithm, Model

_ALGORITHMS: dict[str, Algorithm] = {
    "BPE": "merges",
    "Unigram": "unigram",
    "WordPiece": "wordpiece",
    "WordLevel": "lookup",
}


def to_model(library_model: Any) -> Model:
    settings = json.loads(library_model.__getstate__())
    algorithm, vocab = _ALGORITHMS[settings.pop("type")], settings.pop("vocab")
    if algorithm == "unigram":
        entries = {piece: token_id for token_id, (piece, _) in enumerate(vocab)}
        return Model(algorithm, entries, scores=dict(vocab), settings=settings)
    return Model(algorithm, vocab, list(map(tuple, settings.pop("merges", ()))), settings=settings)
