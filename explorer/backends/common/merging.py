"""Byte-pair merging in Python: for CTRL, which no library merges alike, and for traces."""

import heapq
import operator
from collections.abc import Callable, Collection, Mapping
from typing import Any, AnyStr

from explorer.core.trace import Step


def merge(
    symbols: list[AnyStr],
    rank_of: Callable[[tuple[AnyStr, AnyStr]], float | None],
    *,
    singly: bool = False,
    join: Callable[[AnyStr, AnyStr], AnyStr] = operator.add,
    record: Callable[[int, int, int, AnyStr, float], None] | None = None,
) -> list[AnyStr]:
    """Join every occurrence of the best pair, left to right, until no pair has a rank.

    The libraries look again after each occurrence, as `singly` does. That gives other pieces
    when a merge outranks one that it builds on, as in a file that lists a pair twice.
    `record` hears of each merge: its start, middle and end in `symbols`, its result and its rank.
    """
    count = len(symbols)
    parts: list[Any] = [*symbols, None]
    after, before = list(range(1, count + 2)), list(range(-1, count))
    queue: list[tuple[float, int]] = []

    def rank_at(place: int) -> float | None:
        left, right = parts[place], parts[after[place]] if place >= 0 else None
        return None if left is None or right is None else rank_of((left, right))

    changed = set(range(count - 1))
    while True:
        for place in changed:
            if (rank := rank_at(place)) is not None:
                heapq.heappush(queue, (rank, place))
        if not queue:
            return [part for part in parts if part is not None]
        best, changed = queue[0][0], set()
        while queue and queue[0][0] == best and not (singly and changed):
            place = heapq.heappop(queue)[1]
            if rank_at(place) == best:
                gone = after[place]
                parts[place], parts[gone] = join(parts[place], parts[gone]), None
                after[place], before[after[gone]] = after[gone], place
                changed.update((before[place], place))
                if record:
                    record(place, gone, after[place], parts[place], best)


def traced_merge(
    symbols: list[AnyStr],
    rank_of: Callable[[tuple[AnyStr, AnyStr]], float | None],
    show: Callable[[AnyStr], str] = str,
    **options: Any,
) -> tuple[list[Step], list[tuple[int, int, AnyStr]]]:
    """`merge`'s steps in order, and the start, end and content of each piece that they leave."""
    steps: list[Step] = []

    def record(start: int, middle: int, end: int, joined: AnyStr, rank: float) -> None:
        steps.append(Step(start, end, show(joined), rank, middle))

    pieces = merge(symbols, rank_of, record=record, **options)
    cuts = sorted(set(range(len(symbols) + 1)).difference(step.middle for step in steps))
    return steps, list(zip(cuts[:-1], cuts[1:], pieces, strict=True))


def splits(pieces: Collection[str]) -> list[tuple[str, str]]:
    """Every two pieces that spell a third, in the order of the third."""
    return [
        (piece[:at], piece[at:])
        for piece in pieces
        for at in range(1, len(piece))
        if piece[:at] in pieces and piece[at:] in pieces
    ]


def merges_of(ranks: Mapping[str, int]) -> list[tuple[str, str]]:
    """Those that cut as a rank file does, if a whole word is looked up first."""
    return splits(dict.fromkeys(sorted(ranks, key=ranks.__getitem__)))
