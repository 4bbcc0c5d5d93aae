"""How two models differ: in algorithm, settings, merges and their order, and scores."""

import math
from collections.abc import Iterator, Mapping
from typing import Any

from explorer.analysis.diffing.merges import BPE, Merge, Merges, moved
from explorer.analysis.diffing.result import Change
from explorer.analysis.diffing.steps import shown
from explorer.core.model import Model


def model_changes(
    a: Model, b: Model, merges: tuple[Merges, Merges] | None
) -> dict[str, list[Change]]:
    """By the part of the model that they are in. Entries are compared with the vocabularies."""
    related = a.algorithm == b.algorithm or (a.algorithm in BPE and b.algorithm in BPE)
    return {
        "algorithm": [] if related else [Change("model", "algorithm", a.algorithm, b.algorithm)],
        "model settings": [
            Change("model", key, *map(shown, values))
            for key, values in changed_settings(a, b).items()
        ],
        "scores": [
            Change("model", f"score of {piece}", str(a.scores[piece]), str(b.scores[piece]))
            for piece in rescored(a, b)
        ],
        "merges": list(_merge_changes(a, b, *merges)) if merges else [],
    }


def changed_settings(a: Model, b: Model) -> dict[str, tuple[Any, Any]]:
    """Of those that both have. Files write "none" as null, "" or false."""
    return {
        key: (value, b.settings[key])
        for key, value in a.settings.items()
        if key in b.settings and (value or None) != (b.settings[key] or None)
    }


def rescored(a: Model, b: Model) -> list[str]:
    """The pieces with another score, the largest change first. JSON can move a last bit."""
    gaps = {
        piece: abs(score - other)
        for piece, score in a.scores.items()
        if not math.isclose(score, other := b.scores.get(piece, score), rel_tol=1e-14)
    }
    return sorted(gaps, key=gaps.__getitem__, reverse=True)


def _merge_changes(a: Model, b: Model, one: Merges, other: Merges) -> Iterator[Change]:
    if a.scores and b.scores:
        return  # The changed scores say it already.
    # Two lists are compared as written. Against ranks or scores, only merges in use can be.
    listed = a.algorithm == b.algorithm == "merges"
    first, second = (one.ranks, other.ranks) if listed else (one.order, other.order)

    # A merge whose result only one of them has is a change of vocabulary.
    unshared = a.entries.keys() ^ b.entries.keys()
    in_one = [pair for pair in first | second if pair not in first or pair not in second]
    for pair in [*(p for p in in_one if one.join(*p) not in unshared), *moved(first, second)]:
        places = _place(a, first, pair), _place(b, second, pair)
        yield Change("model", f"merge {pair[0]} {pair[1]}", *places)


def _place(model: Model, ranks: Mapping[Merge, float], pair: Merge) -> str | None:
    if pair not in ranks:
        return None
    return f"score {-ranks[pair]:g}" if model.scores else f"rank {ranks[pair]:,}"
