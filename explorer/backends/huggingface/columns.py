"""Reading the library's models. Loading a tokenizer does not need this, nor its import."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec

from explorer.core.model import Algorithm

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
