"""The three kinds of BPE in one form: the merge that builds each entry, and when it is made.

Wherever an entry is built, its own symbols merge in the order in which they would alone. So only
one merge ever builds it, and two models with the same such merges in the same order cut alike.
"""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping
from functools import cached_property
from typing import Any, TypeVar

from explorer.backends.common.merging import merge
from explorer.core.model import Model
from explorer.core.tokenizer import Tokenizer

Merge = tuple[str, str]
Item = TypeVar("Item", bound=Hashable)

BPE = ("merges", "ranks", "scored merges")
LEFT, RIGHT = 0, 1


class Merges:
    """`ranks` has every merge that the model allows, and `builder` the one that builds each piece.

    The lowest rank merges first.
    """

    def __init__(self, model: Model, pieces: set[str]) -> None:
        self._prefix, self._suffix = marks(model)
        self.ranks = _ranks(model)
        allowed = defaultdict(list)
        for pair in self.ranks:
            allowed[self.join(*pair)].append(pair)
        self.builder = {piece: pairs[0] for piece, pairs in allowed.items() if piece in pieces}
        self.settle([piece for piece in self.builder if len(allowed[piece]) > 1])

    def join(self, left: str, right: str) -> str:
        return left + right.removeprefix(self._prefix)

    def settle(self, pieces: list[str]) -> None:
        """Find which merge builds each of these by cutting it. There may be none."""
        for piece in pieces:
            if last := self._last_merge(piece):
                self.builder[piece] = last
            else:
                self.builder.pop(piece, None)

    @cached_property
    def order(self) -> dict[Merge, float]:
        return {pair: self.ranks[pair] for pair in self.builder.values()}

    @cached_property
    def times(self) -> dict[Merge, tuple[float, float]]:
        """`order`, where a merge also has to wait for those that build its halves."""
        ready: dict[str, float] = {}
        for piece in sorted(self.builder, key=lambda piece: len(piece.removeprefix(self._prefix))):
            rank = self.ranks[pair := self.builder[piece]]
            ready[piece] = max(rank, ready.get(pair[LEFT], rank), ready.get(pair[RIGHT], rank))
        return {pair: (ready[piece], self.ranks[pair]) for piece, pair in self.builder.items()}

    def rivals(self, pair: Merge, edge: int) -> Iterator[Merge]:
        """The merges that could take the left or right edge of this one's result for a neighbour."""
        part = pair[edge]
        while True:
            yield from self._by_half[1 - edge].get(part, ())
            if part not in self.builder or self.builder[part][edge] == part:
                return
            part = self.builder[part][edge]

    @cached_property
    def _by_half(self) -> tuple[dict[str, list[Merge]], dict[str, list[Merge]]]:
        lefts, rights = defaultdict(list), defaultdict(list)
        for pair in self.builder.values():
            lefts[pair[LEFT]].append(pair)
            rights[pair[RIGHT]].append(pair)
        return lefts, rights

    def _last_merge(self, piece: str) -> Merge | None:
        made: list[Merge] = []

        def join(left: str, right: str) -> str:
            made.append((left, right))
            return self.join(left, right)

        cut = merge(self._symbols(piece), self.ranks.get, singly=True, join=join)
        return made[-1] if made and cut == [piece] else None

    def _symbols(self, piece: str) -> list[str]:
        if not self._prefix and not self._suffix:
            return list(piece)
        bare = piece.removeprefix(self._prefix).removesuffix(self._suffix) or piece
        before, _, after = piece.partition(bare)
        symbols = [before + bare[0], *(self._prefix + character for character in bare[1:])]
        return [*symbols[:-1], symbols[-1] + after]


def comparable_merges(a: Tokenizer, b: Tokenizer) -> tuple[Merges, Merges] | None:
    """The merges for the pieces that both have. None unless both are BPE and they may differ."""
    one, other = a.model, b.model
    if not (one and other and one.algorithm in BPE and other.algorithm in BPE):
        return None
    if _definition(one) == _definition(other):
        return None
    added = {token.piece for token in (*a.added_tokens, *b.added_tokens)}
    shared = (_pieces(one) & _pieces(other)) - added
    first, second = Merges(one, shared), Merges(other, shared)
    disputed = [piece for piece in shared if first.builder.get(piece) != second.builder.get(piece)]
    first.settle(disputed)
    second.settle(disputed)
    return first, second


def marks(model: Model) -> tuple[str, str]:
    """What the model puts before a piece inside a word, and after one that ends a word."""
    get = model.settings.get
    return get("continuing_subword_prefix") or "", get("end_of_word_suffix") or ""


def moved(a: Mapping[Item, Any], b: Mapping[Item, Any]) -> list[Item]:
    """The few items that account for the difference between two orders of what both have.

    >>> moved({"x": 0, "y": 1, "z": 2, "w": 3}, {"x": 9, "y": 1, "z": 2, "w": 3})
    ['x']
    """
    shared = [item for item in a if item in b]
    a_ties, b_ties = (Counter(map(order.get, shared)) for order in (a, b))
    if sorted(shared, key=a.__getitem__) == sorted(shared, key=b.__getitem__):
        steady = set(shared)
    else:
        steady = _longest_agreement(shared, a, b) & _longest_agreement(shared, b, a)
    return [i for i in shared if i not in steady or a_ties[a[i]] != b_ties[b[i]]]


def _longest_agreement(items: list[Item], one: Mapping, other: Mapping) -> set[Item]:
    """A longest run in the one order that also rises in the other, by patience sorting."""
    tops: list[Item] = []
    before: dict[Item, Item | None] = {}
    for item in sorted(items, key=lambda item: (one[item], other[item])):
        pile = bisect_right(tops, other[item], key=other.__getitem__)
        before[item] = tops[pile - 1] if pile else None
        tops[pile : pile + 1] = [item]
    run, last = set(), tops[-1] if tops else None
    while last is not None:
        run.add(last)
        last = before[last]
    return run


def _definition(model: Model) -> object:
    by_algorithm = {"merges": model.merges, "ranks": model.entries, "scored merges": model.scores}
    return model.algorithm, by_algorithm[model.algorithm]


def _pieces(model: Model) -> set[str]:
    """With the results of its merges, which CTRL writes differently from its entries."""
    prefix = marks(model)[0]
    return {*model.entries, *(left + right.removeprefix(prefix) for left, right in model.merges)}


def _ranks(model: Model) -> dict[Merge, float]:
    if model.algorithm == "merges":
        return {pair: rank for rank, pair in enumerate(model.merges)}
    entries = model.entries
    ranks = {piece: -score for piece, score in model.scores.items()} or entries
    return {
        (piece[:at], piece[at:]): rank
        for piece, rank in ranks.items()
        for at in range(1, len(piece))
        if piece[:at] in entries and piece[at:] in entries
    }
