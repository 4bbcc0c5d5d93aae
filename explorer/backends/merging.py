"""Byte-pair merging in Python, for where no library's gives the same result."""

import heapq
from collections.abc import Callable
from typing import Any, AnyStr


def merge(
    symbols: list[AnyStr], rank_of: Callable[[tuple[AnyStr, AnyStr]], int | None]
) -> list[AnyStr]:
    """Join every occurrence of the best pair, left to right, until no pair has a rank.

    The `tokenizers` library looks again after each single occurrence. That gives other pieces
    when a merge outranks one that it builds on, as in a file that lists a pair twice.
    """
    count = len(symbols)
    parts: list[Any] = [*symbols, None]
    after, before = list(range(1, count + 2)), list(range(-1, count))
    queue: list[tuple[int, int]] = []

    def rank_at(place: int) -> int | None:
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
        while queue and queue[0][0] == best:
            place = heapq.heappop(queue)[1]
            if rank_at(place) == best:
                gone = after[place]
                parts[place], parts[gone] = parts[place] + parts[gone], None
                after[place], before[after[gone]] = after[gone], place
                changed.update((before[place], place))
