"""Sharing many texts among the cores, for a library that lets go of Python's lock."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from explorer.support.rows import Rows

_LEAST_CHARACTERS = 20_000
_PARTS_A_CORE = 4
_MOST_TEXTS_A_PART = 256  # More arrays at once would set off the garbage collector.


def on_all_cores(encode: Callable[[list[str]], Rows], texts: list[str]) -> Rows:
    """While Python takes in one part's ids, the library is at work on others."""
    if sum(map(len, texts)) < _LEAST_CHARACTERS:
        return encode(texts)
    cores = os.cpu_count() or 1
    size = min(-(-len(texts) // (_PARTS_A_CORE * cores)), _MOST_TEXTS_A_PART)
    parts = (texts[first : first + size] for first in range(0, len(texts), size))
    with ThreadPoolExecutor(cores) as pool:
        return Rows.stacked(list(pool.map(encode, parts)))
