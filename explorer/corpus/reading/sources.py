"""From anything that `measure` and `train` take to a stream of documents."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from explorer.corpus.reading.files import CorpusFile, Upload, check_uploads, find_files
from explorer.corpus.reading.options import Chunk, Reading
from explorer.corpus.reading.plain import read_text
from explorer.corpus.reading.records import Record, read_items, whole_records
from explorer.corpus.reading.tables import read_table, table_rows
from explorer.errors import ExplorerError

ALL = "all"


@dataclass(frozen=True)
class Source:
    """One file, or one iterable of texts or records."""

    content: CorpusFile | Iterable[Any]
    group: str = ALL

    @property
    def name(self) -> str:
        if isinstance(self.content, CorpusFile):
            return self.content.name
        return "the corpus" if self.group == ALL else self.group

    def format(self, reading: Reading) -> str:
        if isinstance(self.content, CorpusFile):
            return reading.read_as or self.content.format
        return "items"

    def chunks(self, reading: Reading) -> Iterator[tuple[Chunk, int]]:
        """Its documents, each chunk with how many of a file's stored bytes have been read."""
        if not isinstance(self.content, CorpusFile):
            items = _items(self.content)
            yield from ((c, 0) for c in read_items(items, f"In {self.name}, item", reading))
            return
        kind = self.format(reading)
        with self.content.opened() as stream:
            is_text = kind == "text"
            chunks = (
                read_text(stream, reading.unit) if is_text else read_table(stream, kind, reading)
            )
            yield from ((chunk, stream.stored.tell()) for chunk in chunks)

    def records(self, reading: Reading) -> Iterator[tuple[Record, int]]:
        """Its rows with all their fields, each with how many stored bytes have been read."""
        if not isinstance(self.content, CorpusFile):
            rows = enumerate(_items(self.content), 1)
            yield from ((record, 0) for record in whole_records(self.name, rows))
            return
        with self.content.opened() as stream:
            table, _ = table_rows(stream, self.format(reading), reading, whole=True)
            yield from (
                (record, stream.stored.tell()) for record in whole_records(self.name, table)
            )


@dataclass(frozen=True)
class Corpus:
    """Sources with their reading options settled. It pickles, unless it holds a generator."""

    sources: tuple[Source, ...]
    reading: Reading
    left_out: tuple[str, ...] = ()
    """What was in a folder, and is hidden or is not text."""

    @property
    def files(self) -> list[CorpusFile]:
        return [s.content for s in self.sources if isinstance(s.content, CorpusFile)]

    @property
    def size(self) -> int | None:
        """The stored bytes of the files, or None if there is also an iterable."""
        files = self.files
        return sum(file.size for file in files) if len(files) == len(self.sources) else None

    def __iter__(self) -> Iterator[str]:
        chunks = (chunk for source in self.sources for chunk, _ in source.chunks(self.reading))
        return chain.from_iterable(chunk.texts for chunk in chunks)

    def records(self) -> Iterator[Record]:
        """Every row whole. One that cannot be read has a `problem`, and the rest follow."""
        return (record for source in self.sources for record, _ in source.records(self.reading))

    def grouped(self) -> Iterator[tuple[str, str]]:
        """Each document after the name of its group."""
        for source in self.sources:
            for chunk, _ in source.chunks(self.reading):
                yield from ((group_of(source, chunk), text) for text in chunk.texts)


def group_of(source: Source, chunk: Chunk) -> str:
    if chunk.group is None:
        return source.group
    return chunk.group if source.group == ALL else f"{source.group}/{chunk.group}"


def documents(corpus: Any, **options: Any) -> Iterator[str]:
    """Stream the documents of a corpus. The options are those of `Reading`.

    >>> list(documents(Upload("chat.jsonl", b'{"turns": [{"text": "Hi"}]}'), field="turns[].text"))
    ['Hi']
    """
    return iter(open_corpus(corpus, **options))


def open_corpus(
    corpus: Any, *, check_path: Callable[[Path], None] | None = None, **options: Any
) -> Corpus:
    """Find the files of a corpus and settle its options, which are those of `Reading`.

    A corpus is a path, an `Upload`, a list of those, an iterable of texts or records, or a mapping
    from group to any of these. A `Corpus` is returned as it is. `check_path` sees each file's
    path before anything is read, and refuses it by raising.
    """
    reading = Reading(**options)
    if isinstance(corpus, Corpus):
        if reading != Reading():
            raise ExplorerError("This corpus is open already. Give the options to open_corpus.")
        return corpus
    named = isinstance(corpus, Mapping)
    sources: list[Source] = []
    left_out: list[str] = []
    for group, part in corpus.items() if named else [(ALL, corpus)]:
        contents, ignored = _contents(part)
        sources += [Source(content, str(group)) for content in contents]
        left_out += ignored
    if not sources:
        raise ExplorerError("The corpus has no files of text. Check the path.")
    files = Corpus(tuple(sources), reading).files
    for file in files:
        if check_path and isinstance(file.content, Path):
            check_path(file.content)
    check_uploads(files)

    texts = [source for source in sources if source.format(reading) == "text"]
    if texts and reading.group_column:
        raise ExplorerError(
            f"{texts[0].name} is read as text, so it has no column {reading.group_by!r}. "
            "Group by file instead."
        )
    undecided = not reading.unit or (reading.unit == "line" and not named and not reading.group_by)
    in_step = undecided and _as_many_lines(texts)
    by_file = in_step and not named and len(texts) == len(sources)
    reading = replace(
        reading,
        unit=reading.unit or ("line" if in_step else "file"),
        group_by=reading.group_by or ("file" if by_file else ALL),
    )
    if reading.group_by == "file":
        sources = _grouped_by_file(sources)
    return Corpus(tuple(sources), reading, tuple(left_out))


def _contents(part: Any) -> tuple[list[Any], list[str]]:
    if isinstance(part, str | os.PathLike | Upload):
        return find_files(part)
    if not isinstance(_items(part), Iterable) or isinstance(part, bytes | Mapping):
        raise ExplorerError(
            f"A corpus cannot be {type(part).__name__}. Give a path, a list of texts, or a "
            "mapping from group to either."
        )
    first = list(islice(_items(part), 1))
    if isinstance(part, Iterator):
        part = chain(first, part)
    if not first or not isinstance(first[0], os.PathLike | Upload | CorpusFile):
        return [part], []
    found = [find_files(item) for item in part]
    return [file for files, _ in found for file in files], [n for _, names in found for n in names]


def _items(content: Any) -> Iterable[Any]:
    """Iterating over a data frame would give its column names, and over Arrow data its scalars."""
    if hasattr(content, "itertuples"):
        rows = content.itertuples(index=False, name=None)
        return (dict(zip(content.columns, row, strict=True)) for row in rows)
    if hasattr(content, "to_pylist"):
        starts = range(0, len(content), 1000)
        return (item for start in starts for item in content.slice(start, 1000).to_pylist())
    return content


def _as_many_lines(sources: list[Source]) -> bool:
    def lines(source: Source, enough: float) -> int:
        total = 0
        for chunk, _ in source.chunks(Reading(unit="line", read_as="text")):
            if (total := total + len(chunk.texts)) > enough:
                break
        return total

    if len(sources) < 2:
        return False
    smallest, *others = sorted(sources, key=lambda source: getattr(source.content, "size", 0))
    count = lines(smallest, float("inf"))
    return count > 0 and all(lines(source, count) == count for source in others)


def _grouped_by_file(sources: list[Source]) -> list[Source]:
    """Each file is named by the shortest of its stem, its name and its path that tells it apart."""

    def names(source: Source) -> tuple[str, ...]:
        if not isinstance(file := source.content, CorpusFile):
            return (source.group,) * 3
        path = file.unpacked_name
        forms = path.stem, path.name, file.name
        return tuple(form if source.group == ALL else f"{source.group}/{form}" for form in forms)

    forms = list(zip(*map(names, sources), strict=True))
    numbered = tuple(f"{name} ({number})" for number, name in enumerate(forms[-1], 1))
    chosen = next((form for form in forms if len(set(form)) == len(form)), numbered)
    return [replace(source, group=name) for source, name in zip(sources, chosen, strict=True)]
