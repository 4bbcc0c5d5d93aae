"""Whether several files run line for line, as translations do."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from explorer import limits
from explorer.corpus.reading.files import CorpusFile
from explorer.corpus.reading.options import Chunk
from explorer.errors import ExplorerError

ENGLISH = re.compile(r"(?<![a-z])(en|eng|english)(?![a-z])", re.I)

_CONVINCING_LINES = 10
_QUICKLY_COUNTED_BYTES = 20 * limits.MB


class Alignment(NamedTuple):
    gaps: frozenset[int]
    """The lines that are empty in some file. With none, documents are paired in their order."""


@dataclass
class _Lines:
    documents: int = 0
    blanks: int = 0
    last: int = 0
    """The line of the last document."""
    gaps: set[int] = field(default_factory=set)

    @property
    def total(self) -> int:
        return self.documents + self.blanks

    @property
    def is_one_a_line(self) -> bool:
        """A table's header is a gap that is not blank."""
        return self.last - len(self.gaps) == self.documents and len(self.gaps) <= self.blanks + 1


def are_languages(names: Iterable[str]) -> bool:
    """Whether groups are named by language, as far as one English among them shows it."""
    return sum(bool(ENGLISH.search(name)) for name in set(names)) == 1


def align(
    names: Sequence[str], files: list[CorpusFile], read: Callable[[int], Iterable[Chunk]]
) -> Alignment | None:
    """How files of as many lines or records pair up. Shards and collections of notes do not.

    `read` takes a place in `files`.
    """
    named = are_languages(names)
    are_shards = len(set(names)) > 1 and len({re.sub(r"\d+", "", name) for name in names}) == 1
    is_slow = sum(file.size for file in files if file.format != "text") > _QUICKLY_COUNTED_BYTES
    if are_shards or (is_slow and not named) or len(files) > limits.CORPUS_GROUPS:
        return None
    fewest = 1 if named else min(len(files), _CONVINCING_LINES)
    smallest, *others = sorted(range(len(files)), key=lambda place: files[place].size)
    try:
        counts = [first := _count(read(smallest), float("inf"))]
        for place in others:
            if first.documents < fewest:
                return None
            counts.append(other := _count(read(place), first.total))
            if not _agreeing([first, other]):
                return None
    except ExplorerError:  # Reading the corpus will report it, if it matters there.
        return None
    return _agreeing(counts)


def _agreeing(counts: list[_Lines]) -> Alignment | None:
    def same(amount: str) -> bool:
        return len({getattr(lines, amount) for lines in counts}) == 1

    as_many_documents = same("documents")
    is_by_line = same("total") or (same("last") and not as_many_documents)
    if is_by_line and all(lines.is_one_a_line for lines in counts):
        end = max(lines.last for lines in counts)
        each = [lines.gaps.union(range(lines.last + 1, end + 1)) for lines in counts]
        gaps, shared = set.union(*each), set.intersection(*each)
        if 2 * len(gaps - shared) <= end - len(shared):
            return Alignment(frozenset(gaps - shared))
    return Alignment(frozenset()) if as_many_documents else None


def _count(chunks: Iterable[Chunk], enough: float) -> _Lines:
    lines = _Lines()
    for chunk in chunks:
        lines.documents += len(chunk.texts)
        lines.blanks += chunk.blanks
        numbers = np.array([lines.last, *chunk.lines])
        for at in np.flatnonzero(np.diff(numbers) > 1):
            lines.gaps.update(range(numbers[at] + 1, numbers[at + 1]))
        lines.last = int(numbers[-1])
        if lines.documents > enough:
            break
    return lines
