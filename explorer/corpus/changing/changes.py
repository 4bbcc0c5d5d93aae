"""Ways in which the same text turns up in another form."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.corpus.tallying.summaries import scrambled
from explorer.errors import ExplorerError
from explorer.support.rows import bounds_of, lengths_of
from explorer.support.text import code_points

LETTERS_A_TYPO = 50

_ACCENT = re.compile("[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u0652]")
"""Of Latin, Greek and Cyrillic, and the optional points of Hebrew and Arabic. Other marks spell."""
_QUOTE = re.compile("[\"'‘’‚‹›“”„«»]")


class Change(NamedTuple):
    label: str
    phrase: str
    """To open a sentence with."""
    apply: Callable[[list[str], NDArray[np.uint64]], list[str]]
    """To texts, with a seeded random number for each."""


def _each(change: Callable[[str], str]) -> Callable[[list[str], NDArray], list[str]]:
    return lambda texts, _: list(map(change, texts))


@cache
def _accented() -> tuple[re.Pattern[str], dict[str, str]]:
    """The characters that are or hold an accent, and what is left of each without it."""
    decomposed = ((c, unicodedata.normalize("NFD", c)) for c in map(chr, range(0xC0, 0x2000)))
    bare = {c: _ACCENT.sub("", parts) for c, parts in decomposed if _ACCENT.search(parts)}
    return re.compile(f"[{''.join(bare)}]"), bare


def _without_accents(text: str) -> str:
    pattern, bare = _accented()
    return text if text.isascii() else pattern.sub(lambda found: bare[found[0]], text)


def _other_quote(found: re.Match[str]) -> str:
    if (quote := found[0]) not in "\"'":
        return "'" if quote in "‘’‚‹›" else '"'
    before = found.string[found.start() - 1 : found.start()]
    opens = not before.strip() or before in "([{"
    return {'"': "“”", "'": "‘’"}[quote][0 if opens else 1]


def _with_typos(texts: list[str], seeds: NDArray[np.uint64]) -> list[str]:
    """A letter is dropped, doubled, or swapped with the next. It depends on its text's seed alone."""
    points, lengths = code_points("".join(texts)).copy(), lengths_of(texts)
    bounds = bounds_of(lengths)
    places = np.arange(len(points)) - np.repeat(bounds[:-1], lengths)
    slips = scrambled(places, np.repeat(seeds, lengths)) % np.uint64(3 * LETTERS_A_TYPO)
    at = np.flatnonzero(slips < 3)
    at = at[_are_letters(points[at])]
    dropped, doubled, swapped = (at[slips[at] == slip] for slip in range(3))
    swapped = swapped[~np.isin(swapped + 1, bounds) & ~np.isin(swapped + 1, at)]
    swapped = swapped[_are_letters(points[swapped + 1])]
    points[swapped], points[swapped + 1] = points[swapped + 1], points[swapped]
    copies = np.ones(len(points), np.int64)
    copies[dropped], copies[doubled] = 0, 2
    whole = np.repeat(points, copies).tobytes().decode("utf-32-le")
    return [whole[start:end] for start, end in pairwise(bounds_of(copies)[bounds].tolist())]


def _are_letters(points: NDArray) -> NDArray[np.bool_]:
    return np.strings.isalpha(points.view("U1"))


CHANGES = {
    "nfd": Change("Decomposed (NFD)", "Decomposed", _each(partial(unicodedata.normalize, "NFD"))),
    "upper": Change("Upper case", "In upper case", _each(str.upper)),
    "lower": Change("Lower case", "In lower case", _each(str.lower)),
    "typos": Change("Typos", "With typos", _with_typos),
    "no_accents": Change("No accents", "Without accents", _each(_without_accents)),
    "spaces": Change(
        "No-break spaces", "With no-break spaces", _each(lambda text: text.replace(" ", "\xa0"))
    ),
    "quotes": Change("Other quotes", "With other quotes", _each(partial(_QUOTE.sub, _other_quote))),
}


def check_changes(changes: Iterable[str] | None) -> list[str]:
    """None stands for all."""
    chosen = [changes] if isinstance(changes, str) else list(dict.fromkeys(changes or CHANGES))
    if unknown := [name for name in chosen if name not in CHANGES]:
        raise ExplorerError(f"There is no change {unknown[0]!r}. Use: {', '.join(CHANGES)}.")
    return chosen
