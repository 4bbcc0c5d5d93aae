"""Holding some text out of training, to measure on."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from explorer.corpus import Corpus, open_corpus
from explorer.corpus.reading.sources import Documents
from explorer.errors import ExplorerError
from explorer.limits import MB

_SHARE = 0.1
_MOST_BYTES = 2 * MB
_LINES_TO_CUT = 10
_PASSAGES = 100
"""At most this many are held out of one document."""


@dataclass(frozen=True)
class Remainder:
    """The documents of a corpus, less those held out. It can be read many times."""

    whole: Corpus
    share: float
    size: int

    def __iter__(self) -> Iterator[str]:
        return (text for _, text in self.grouped())

    def grouped(self) -> Iterator[tuple[str, str]]:
        return (
            (group, kept) for group, kept, _ in _parts(self.whole.grouped(), self.share) if kept
        )


def split(corpus: Any, **reading: Any) -> tuple[Remainder, dict[str, list[str]]]:
    """The text to train on, and by group the rest: a tenth, or about 2 MB of a large corpus.

    The held-out text is spread evenly over the corpus, and is the same every time.
    """
    whole = open_corpus(corpus, **reading)
    if whole.size is None:  # An iterable may be readable only once.
        whole = open_corpus(_by_group(whole.grouped()) or [])
    size = sum(len(text.encode()) for text in whole)
    share = min(_SHARE, _MOST_BYTES / (size or 1))
    parts = _parts(whole.grouped(), share)
    held = _by_group((group, text) for group, _, out in parts for text in out if text.strip())
    if not held:
        problem = "is too short to hold some of it out" if size else "has no text to train on"
        raise ExplorerError(f"The corpus {problem}. Give at least two documents, or ten lines.")
    kept_size = size - sum(len(text.encode()) for texts in held.values() for text in texts)
    return Remainder(whole, share, kept_size), held


def _parts(
    documents: Iterable[tuple[str, str]], share: float
) -> Iterator[tuple[str, str, list[str]]]:
    """Each document's group, kept text and held-out texts. One of many lines gives passages."""
    owed: defaultdict[str, float] = defaultdict(float)
    for group, text in documents:
        if text.count("\n") >= _LINES_TO_CUT:
            edges = [0, *_passages(text, share, owed[group]), len(text)]
            pieces = [text[start:end] for start, end in pairwise(edges)]
            kept, held = "".join(pieces[0::2]), pieces[1::2]
        else:
            kept, held = ("", [text]) if owed[group] > 0 else (text, [])
        owed[group] += share * len(text) - sum(map(len, held))
        yield group, kept, held


def _passages(text: str, share: float, owed: float) -> Iterator[int]:
    """The start and the end of each passage of whole lines, which begins once its share is owed."""
    least, end = int(len(text) * share / _PASSAGES), 0
    while 0 < (start := text.find("\n", end + max(0, int(-owed / share))) + 1) < len(text):
        before, end = end, text.find("\n", start + least) + 1 or len(text)
        owed += share * (end - before) - (end - start)
        yield from (start, end)


def _by_group(documents: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for group, text in documents:
        groups.setdefault(group, Documents()).append(text)
    return groups
