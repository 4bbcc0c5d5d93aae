"""Documents in batches, each document with a key that does not depend on how work is shared."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from explorer import limits
from explorer.backends.bulk.arrays import Texts
from explorer.corpus.reading.files import CorpusFile
from explorer.corpus.reading.options import Chunk, Reading
from explorer.corpus.reading.sources import Corpus, Source, group_of
from explorer.support.rows import bounds_of
from explorer.support.text import Ints, Mask, ints

BATCH_CHARACTERS = 2 * limits.MB  # Larger batches leave more freed memory unreturned.
_BATCH_DOCUMENTS = 100_000
# A key is a source's number times this, plus the document's number. The remainder of 389 starts
# each source in another bootstrap bucket.
_KEYS_A_SOURCE = 2**36 + 389


class Run(NamedTuple):
    """Documents that follow one another in one source and group."""

    group: str
    keys: Ints
    places: Ints
    """A document and its translations have one place, which gives their bootstrap bucket."""
    paired: Mask
    """False for a line that is empty in another of the files that run line for line."""
    source: str
    chunk: Chunk
    progress: int
    """Stored bytes of a file, or characters of an iterable."""

    @property
    def texts(self) -> list[str]:
        return self.chunk.texts


@dataclass(frozen=True)
class Numbered:
    """Sources are numbered within their group, so that line n of each language has one key."""

    number: int
    source: Source
    reading: Reading
    gaps: Ints

    @property
    def expected(self) -> int:
        """Roughly its bytes, where that can be told without reading it."""
        content = self.source.content
        if isinstance(content, CorpusFile):
            return content.size
        texts = content if isinstance(content, Sequence) else ()
        return sum(len(text) for text in texts if isinstance(text, str))

    def runs(self) -> Iterator[Run]:
        seen: Counter[str] = Counter()
        position = 0
        for chunk, reached in self.source.chunks(self.reading):
            group = group_of(self.source, chunk)
            in_order = seen[group] + np.arange(len(chunk.texts))
            numbers = ints(chunk.lines) if len(self.gaps) else in_order
            keys, paired = self.number * _KEYS_A_SOURCE + numbers, ~np.isin(numbers, self.gaps)
            progress = reached - position if reached else sum(map(len, chunk.texts))
            yield Run(group, keys, keys, paired, self.source.name, chunk, progress)
            seen[group] += len(chunk.texts)
            position = reached


def numbered(corpus: Corpus) -> list[Numbered]:
    seen: Counter[str | None] = Counter()
    sources, reading, gaps = [], corpus.reading, ints(sorted(corpus.gaps))
    for source in corpus.sources:
        whole_file = reading.unit == "file" and source.format == "text"
        series = None if whole_file and reading.group_by == "file" else source.group
        sources.append(Numbered(seen[series], source, reading, gaps))
        seen[series] += 1
    return sources


def in_series(runs: Iterable[Run]) -> Iterator[Run]:
    """A table may be cut into files anywhere, so a group's rows are counted on across them."""
    seen: Counter[str] = Counter()
    for run in runs:
        yield run._replace(places=seen[run.group] + np.arange(len(run.texts)))
        seen[run.group] += len(run.texts)


class Batch:
    """Runs side by side, each group's together."""

    def __init__(self, runs: list[Run]) -> None:
        self.blanks = sum(run.chunk.blanks for run in runs)
        self.lacking = [run.chunk.lacking for run in runs if run.chunk.lacking]
        self.progress = sum(run.progress for run in runs)
        by_group = defaultdict(list)
        for run in runs:
            if run.texts:
                by_group[run.group].append(run)
        self._runs = [run for own in by_group.values() for run in own]
        sizes = np.array([len(run.texts) for run in self._runs], np.int64)
        self._firsts = bounds_of(sizes)
        self.texts = Texts([text for run in self._runs for text in run.texts])
        self.keys: Ints = np.concatenate([ints([]), *(run.keys for run in self._runs)])
        self.places: Ints = np.concatenate([ints([]), *(run.places for run in self._runs)])
        self.paired: Mask = np.concatenate([np.zeros(0, bool), *(r.paired for r in self._runs)])
        edges = self._firsts[bounds_of(np.array(list(map(len, by_group.values())), int))].tolist()
        self.groups = {group: slice(*edges[i : i + 2]) for i, group in enumerate(by_group)}

    def where(self, document: int) -> tuple[str, int]:
        """A document's source and line."""
        index = int(self._firsts.searchsorted(document, "right")) - 1
        run = self._runs[index]
        return run.source, run.chunk.lines[document - self._firsts[index]]


def bundled(runs: Iterable[Run], characters: int = BATCH_CHARACTERS) -> Iterator[list[Run]]:
    held: list[Run] = []
    size = count = 0
    for run in runs:
        held.append(run)
        size, count = size + sum(map(len, run.texts)), count + len(run.texts) + 1
        if size >= characters or count >= _BATCH_DOCUMENTS:
            yield held
            held, size, count = [], 0, 0
    if held:
        yield held
