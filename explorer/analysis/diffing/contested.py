"""Runs of a model's symbols whose cut depends on one merge or one score."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, product
from typing import Any

from explorer.analysis.diffing.merges import LEFT, RIGHT, Merge, Merges, moved
from explorer.core.model import Model


def around_changed_merges(a: Merges, b: Merges) -> Iterator[Iterator[str]]:
    """For each changed merge, its result alone and beside the merges that compete for its edges.

    `b i` and `i ers` compete for the `i` of `biers`, so their order decides its cut.
    """

    def swapped(one: Merge, other: Merge) -> bool:
        if other not in a.order or other not in b.order:
            return True
        orders: Any = ((a.order, b.order), (a.times, b.times))
        return any(_sign(x[one], x[other]) != _sign(y[one], y[other]) for x, y in orders)

    def runs(pair: Merge, in_both: bool) -> Iterator[str]:
        yield (piece := a.join(*pair))
        for edge in (LEFT, RIGHT):
            for rival in dict.fromkeys(chain(a.rivals(pair, edge), b.rivals(pair, edge))):
                if not in_both or swapped(pair, rival):
                    yield (
                        a.join(rival[LEFT], piece) if edge == LEFT else a.join(piece, rival[RIGHT])
                    )

    for pair in a.order | b.order:
        if pair not in a.order or pair not in b.order:
            yield runs(pair, False)
    for pair in dict.fromkeys([*moved(a.order, b.order), *moved(a.times, b.times)]):
        yield runs(pair, True)


def _sign(one: Any, other: Any) -> int:
    return (one > other) - (one < other)


class Overlaps:
    """Under Unigram, a score matters only where another piece covers part of the same text."""

    def __init__(self, model: Model) -> None:
        self._pieces = sorted(model.scores, key=model.scores.__getitem__, reverse=True)

    def around(self, piece: str) -> Iterator[str]:
        yield piece
        yield from (other for other in self._pieces if piece in other)
        splits = [(piece[:at], piece[at:]) for at in range(len(piece) + 1)]
        befores = [p[: -len(head)] for head, _ in splits[1:] for p in self._ending.get(head, ())]
        afters = [p[len(tail) :] for _, tail in splits[:-1] for p in self._starting.get(tail, ())]
        befores, afters = (list(dict.fromkeys(each)) for each in (befores, afters))
        yield from chain((before + piece for before in befores), (piece + a for a in afters))
        # The neighbour may be a longer piece, of which the overlap takes only the near end.
        yield from (p + piece for before in befores for p in self._ending.get(before, ()))
        yield from (piece + p for after in afters for p in self._starting.get(after, ()))
        yield from (before + piece + after for before, after in product(befores, afters))

    @cached_property
    def _starting(self) -> dict[str, list[str]]:
        """The longer pieces that start with each text, the likeliest first."""
        found = defaultdict(list)
        for piece in self._pieces:
            for at in range(1, len(piece)):
                found[piece[:at]].append(piece)
        return found

    @cached_property
    def _ending(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for piece in self._pieces:
            for at in range(1, len(piece)):
                found[piece[at:]].append(piece)
        return found
