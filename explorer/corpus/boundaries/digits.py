"""Numbers, whose true boundaries part groups of three digits from the right."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from numbers import Integral
from typing import Any

import numpy as np

from explorer.corpus.boundaries.tallies import CutTally, worst_spans
from explorer.corpus.boundaries.words import Word, Words
from explorer.corpus.reading.sources import group_of, open_corpus
from explorer.support.text import Ints

LONGEST = 40
# Not the digits of a name or a hash, nor those after a decimal point or a thousands separator.
_NUMBER = re.compile(rf"\d(?<![A-Za-z_\d].)(?<!\d[.,].)\d{{0,{LONGEST - 1}}}(?![A-Za-z_\d])")
_THREES = [tuple(range(length % 3 or 3, length, 3)) for length in range(LONGEST + 1)]


class Numbers:
    notes = (
        "A number is a run of digits, encoded alone. Those that touch a Latin letter, follow a "
        f"decimal point or have over {LONGEST} digits are left out.",
    )

    def __init__(self, source: Any, **options: Any) -> None:
        self.corpus = open_corpus(_as_texts(source), **options)

    def __iter__(self) -> Iterator[tuple[str, list[Word]]]:
        for source in self.corpus.sources:
            for chunk, _ in source.chunks(self.corpus.reading):
                found = _NUMBER.findall("\n".join(chunk.texts))
                yield group_of(source, chunk), [(text, _THREES[len(text)]) for text in found]


def _as_texts(source: Any) -> Any:
    if isinstance(source, Mapping):
        return {group: _as_texts(part) for group, part in source.items()}
    if not isinstance(source, Iterable) or isinstance(source, bytes) or hasattr(source, "columns"):
        return source
    first = list(islice(source, 1))
    whole = chain(first, source) if isinstance(source, Iterator) else source
    return map(str, whole) if first and isinstance(first[0], Integral) else whole


def tally_numbers(words: Words, cuts: Ints) -> CutTally:
    tally, (starts, ends) = words.tally(cuts, with_uncut=True), words.spans
    number = (starts.searchsorted(cuts, "right") - 1).clip(0)
    inside = cuts > starts[number]
    # A number's shape has a bit for each of its cuts, and a highest one for its length.
    shapes = 1 << (ends - starts)
    np.add.at(shapes, number[inside], 1 << (cuts - starts[number])[inside])
    kinds, kind = np.unique(shapes, return_inverse=True)
    counts = np.bincount(kind, words.weights).astype(np.int64)
    for shape, count in zip(kinds.tolist(), counts.tolist(), strict=True):
        *places, length = (bit for bit in range(shape.bit_length()) if shape >> bit & 1)
        tally.patterns[length, tuple(places)] = count
    usual = np.zeros(LONGEST + 1, np.int64)
    np.maximum.at(usual, ends - starts, counts[kind])
    rarity = usual[ends - starts] - counts[kind]
    tally.worst["cut_alike"] = worst_spans(words.joined, words.spans, words.marks(cuts), rarity)
    return tally


def by_length(tally: CutTally) -> dict[int, Counter[tuple[int, ...]]]:
    """How often the numbers of each length are cut in each way."""
    found: defaultdict[int, Counter[tuple[int, ...]]] = defaultdict(Counter)
    for (length, places), count in sorted(tally.patterns.items()):
        found[length][places] = count
    return found
