"""Which entries a corpus needs, and in which order they can go."""

import heapq
from collections import Counter
from collections.abc import Mapping, Set
from typing import NamedTuple

from explorer.core.model import Model
from explorer.training.adapting.merge_steps import MergeSteps, Pair


class Needs(NamedTuple):
    model: Model
    pieces: set[str]
    built_from: dict[str, list[str]]
    """In BPE, the two entries that each merges from."""


def needs(model: Model, uses: Mapping[str, int], staying: Set[str]) -> Needs:
    """Those in use, what BPE builds them from, and their characters, which spell other words."""
    used = uses.keys() - staying
    if model.algorithm in ("unigram", "wordpiece"):
        letters = {symbol for piece in used for symbol in model.symbols(piece)}
        mark = model.continuation
        letters |= {form for s in letters for form in (s.removeprefix(mark), mark + s)}
        return Needs(model, used | (letters & model.entries.keys()), {})
    steps, pieces = MergeSteps(model), set(used)
    built_from: dict[str, list[str]] = {}
    only_way, waiting = _only_ways(model), list(used)
    for piece in waiting:
        if pair := only_way.get(piece):
            built_from[piece] = list(pair)
            waiting += set(pair) - pieces
            pieces.update(pair)
            continue
        pairs, left_over = steps.of(piece)
        built_from.update((model.joined(*pair), list(pair)) for pair in pairs)
        if len(left_over) > 1:  # Only a look-up of the whole word finds it.
            built_from[piece] = left_over
        pieces.update(*pairs, left_over)
    return Needs(model, pieces & model.entries.keys(), built_from)


def _only_ways(model: Model) -> dict[str, Pair | None]:
    """An entry that just one merge makes needs no running of the model to see how it is built."""
    ways: dict[str, Pair | None] = {}
    for pair in () if model.settings.get("ignore_merges") else model.merges:
        piece = model.joined(*pair)
        ways[piece] = None if piece in ways else pair
    return ways


def order(needed: Needs, uses: Mapping[str, int], staying: Set[str]) -> list[str]:
    """Each time the entry whose loss adds the fewest tokens. Its uses pass to what replaces it."""
    model, kept, counts = needed.model, needed.pieces | staying, Counter(uses)
    built_on = Counter(part for parts in needed.built_from.values() for part in parts)

    def replacement(piece: str) -> list[str] | None:
        if len(model.symbols(piece)) == 1 or piece in staying:
            return None
        if not needed.built_from:
            return _fewest_pieces(model, piece, kept)
        parts = needed.built_from.get(piece)
        return parts if parts and kept.issuperset(parts) else None

    queue = [(0, -model.entries[piece], piece) for piece in needed.pieces if not built_on[piece]]
    heapq.heapify(queue)
    dropped = []
    while queue:
        known_cost, rank, piece = heapq.heappop(queue)
        if not (parts := replacement(piece)):
            continue
        if (cost := counts[piece] * (len(parts) - 1)) > known_cost:
            heapq.heappush(queue, (cost, rank, piece))
            continue
        kept.remove(piece)
        dropped.append(piece)
        for part in parts:
            counts[part] += counts[piece]
            built_on[part] -= 1
            if built_on[part] == 0:
                heapq.heappush(queue, (0, -model.entries[part], part))
    return dropped


def _fewest_pieces(model: Model, piece: str, kept: Set[str]) -> list[str] | None:
    mark = model.continuation
    opening = mark if piece.startswith(mark) else ""
    text = piece.removeprefix(opening)
    best: dict[int, list[str]] = {0: []}
    for end in range(1, len(text) + 1):
        ways = (
            [*before, part]
            for start, before in best.items()
            if (part := (mark if start else opening) + text[start:end]) in kept and part != piece
        )
        if way := min(ways, key=len, default=None):
            best[end] = way
    return best.get(len(text))
