"""The Unicode script of texts, and the sorts of character that they hold, many at once."""

from collections.abc import Sequence
from enum import IntFlag
from functools import cache

import numpy as np
import regex
from numpy.typing import NDArray

from explorer import assets
from explorer.support.text import code_points

COMMON, MIXED = "Common", "Mixed"
_NAMES = assets.read("scripts.txt").split()
SCRIPTS = (COMMON, *(name.replace("_", " ") for name in _NAMES), "Unassigned", MIXED)


class Holds(IntFlag):
    SPACE = 1
    LETTER = 2
    DIGIT = 4
    SIGN = 8
    OTHER = 16


_SORTS = (
    r"\p{White_Space}",
    r"[\p{L}\p{M}]",
    r"\p{N}",
    r"[\p{P}\p{S}]",
    r"[^\p{White_Space}\p{L}\p{M}\p{N}\p{P}\p{S}]",
)


def survey(texts: Sequence[str]) -> tuple[NDArray[np.uint8], NDArray[np.uint8]]:
    """For each text, its index in `SCRIPTS` and what it `Holds`.

    Characters that all scripts use, such as spaces and digits, decide nothing.

    >>> [SCRIPTS[index] for index in survey([" the", "2.", "東京", "東へ"])[0]]
    ['Latin', 'Common', 'Han', 'Mixed']
    """
    sizes = np.fromiter(map(len, texts), np.int64, len(texts)) + 1
    starts = np.cumsum(sizes) - sizes
    points = code_points(" ".join(texts) + " ")  # With a space after each, none is empty.
    alphabet = np.flatnonzero(np.bincount(points))
    scripts = _first_match(tuple(rf"\p{{Script={n}}}" for n in (*_NAMES, "Unknown")), alphabet)
    scripts, holds = scripts[points], (1 << _first_match(_SORTS, alphabet) >> 1)[points]
    holds[starts + sizes - 1] = 0
    highest = np.maximum.reduceat(scripts, starts)
    lowest = np.minimum.reduceat(scripts - 1, starts) + 1  # Common wraps round, out of the way.
    mixed = np.uint8(SCRIPTS.index(MIXED))
    return np.where(lowest == highest, highest, mixed), np.bitwise_or.reduceat(holds, starts)


def _first_match(classes: tuple[str, ...], alphabet: NDArray) -> NDArray[np.uint8]:
    """A table from code point to the first class that has it, counted from 1."""
    table = np.zeros(alphabet[-1] + 1, np.uint8)
    for run in _runs(classes).finditer("".join(map(chr, alphabet.tolist()))):
        table[alphabet[run.start() : run.end()]] = run.lastindex
    return table


@cache
def _runs(classes: tuple[str, ...]) -> regex.Pattern[str]:
    return regex.compile("|".join(f"({each}+)" for each in classes))
