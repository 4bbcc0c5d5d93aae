"""Ids as people write them: `5, 17, 100-200`."""

import re
from collections.abc import Iterable

import numpy as np

from explorer.errors import ExplorerError
from explorer.support.wording import listed


def parse(text: str) -> list[range]:
    """
    >>> parse("5, 10-12")
    [range(5, 6), range(10, 13)]
    """
    runs = []
    for part in re.findall(r"[^\s,;\[\]]+", re.sub(r"\s*[-–]\s*", "-", text)):
        if not (bounds := re.fullmatch(r"([0-9]{1,18})(?:-([0-9]{1,18}))?", part)):
            raise ExplorerError(f"{part[:40]!r} is not an id. Write ids as 5, 17 or 100-200.")
        low, high = sorted(map(int, bounds.groups(bounds[1])))
        runs.append(range(low, high + 1))
    return runs


def runs_of(ids: Iterable[int]) -> list[range]:
    """
    >>> runs_of([1, 2, 3, 7])
    [range(1, 4), range(7, 8)]
    """
    ordered = np.unique(np.fromiter(ids, np.int64))
    runs = np.split(ordered, np.flatnonzero(np.diff(ordered) > 1) + 1)
    return [range(run[0], run[-1] + 1) for run in runs if len(run)]


def in_words(runs: Iterable[range]) -> str:
    """The first few, and how many more there are."""
    return listed([f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs], 5)


def in_ranges(ids: Iterable[int]) -> str:
    return in_words(runs_of(ids))
