"""How a BPE model of any of the three kinds builds an entry from its characters."""

from collections.abc import Callable

from explorer.backends.common.merging import merge
from explorer.core.model import Model

Pair = tuple[str, str]


class MergeSteps:
    """A run of tokens is cut alike wherever it stands, so an entry is always built this way."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self.rank_of: dict[str, float] = {}
        """By the piece that a pair spells, where that is what ranks it."""
        if model.algorithm == "ranks":
            self.rank_of.update(model.entries)
        elif model.algorithm == "scored merges":
            self.rank_of.update((piece, -score) for piece, score in model.scores.items())
        by_pair = {pair: rank for rank, pair in enumerate(model.merges)}
        self._rank: Callable[[Pair], float | None] = (
            by_pair.get if by_pair else lambda pair: self.rank_of.get(pair[0] + pair[1])
        )

    def of(self, piece: str) -> tuple[list[Pair], list[str]]:
        """The pairs that merge, in order, and the pieces that are left."""
        pairs: list[Pair] = []

        def join(left: str, right: str) -> str:
            pairs.append((left, right))
            return self._model.joined(left, right)

        return pairs, merge(self._model.symbols(piece), self._rank, singly=True, join=join)
