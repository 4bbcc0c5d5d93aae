"""From anything that `measure` and `train` take to a stream of documents."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import unquote

from explorer.corpus.reading.files import CorpusFile, Upload, check_uploads
from explorer.corpus.reading.finding import Finder
from explorer.corpus.reading.iterables import is_padded, items_of, refuse_names_of_files
from explorer.corpus.reading.line_for_line import Alignment, align
from explorer.corpus.reading.options import Chunk, Reading
from explorer.corpus.reading.plain import read_text
from explorer.corpus.reading.records import Record, read_items, read_records, whole_records
from explorer.corpus.reading.tables import table_rows
from explorer.errors import ExplorerError
from explorer.support.wording import listed

ALL = "all"
_ITEMS_TO_JUDGE_BY = 10


class Documents(list[str]):
    """Texts that were read from a corpus, and so are never names of files given by mistake."""


@dataclass(frozen=True)
class Source:
    """One file, or one iterable of texts or records."""

    content: CorpusFile | Iterable[Any]
    group: str = ALL
    field: str | None = None
    """Its own, where the corpus has several."""

    @property
    def name(self) -> str:
        if isinstance(self.content, CorpusFile):
            return self.content.name
        return "the corpus" if self.group == ALL else self.group

    @property
    def format(self) -> str:
        return self.content.format if isinstance(self.content, CorpusFile) else "items"

    def partition(self, reading: Reading) -> str | None:
        """Spark and Arrow keep a column's value in the name of a folder, as in `lang=de/`."""
        if not reading.group_column or not isinstance(self.content, CorpusFile):
            return None
        pairs = (folder.partition("=") for folder in PurePath(self.name).parts[:-1])
        values = [value for column, _, value in pairs if column == reading.group_column]
        return unquote(values[-1]) if values else None

    def chunks(self, reading: Reading) -> Iterator[tuple[Chunk, int]]:
        """Its documents, each chunk with how many of a file's stored bytes have been read."""
        reading = replace(reading, field=self.field or reading.field)
        if self.partition(reading):  # It is in `group` already.
            reading = replace(reading, group_by=ALL)
        if not isinstance(self.content, CorpusFile):
            items = items_of(self.content)
            yield from ((c, 0) for c in read_items(items, f"In {self.name}, item", reading))
            return
        with self.content.opened() as stream:
            if self.format == "text":
                chunks = read_text(stream, reading.unit)
            else:
                rows, counted = table_rows(stream, reading, whole=False)
                chunks = read_records(rows, f"{self.name}, {counted}", reading)
            yield from ((chunk, stream.position) for chunk in chunks)

    def records(self, reading: Reading) -> Iterator[tuple[Record, int]]:
        """Its rows with all their fields, each with how many stored bytes have been read."""
        if not isinstance(self.content, CorpusFile):
            items = enumerate(items_of(self.content), 1)
            padded = is_padded(self.content)
            yield from ((record, 0) for record in whole_records(self.name, items, padded=padded))
            return
        with self.content.opened() as stream:
            rows, _ = table_rows(stream, reading, whole=True)
            records = whole_records(self.name, rows, padded=self.format in ("parquet", "arrow"))
            yield from ((record, stream.position) for record in records)


@dataclass(frozen=True)
class Corpus:
    """Sources with their reading options settled. It pickles, unless it holds a generator."""

    sources: tuple[Source, ...]
    reading: Reading
    left_out: tuple[str, ...] = ()
    """What was in a folder, and is hidden or is not data."""
    gaps: frozenset[int] = frozenset()
    """Of files that run line for line: the lines that are empty in one of them."""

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
    return _within(source, chunk.group)


def _within(source: Source, group: str | None) -> str:
    if not group:
        return source.group
    return group if source.group == ALL else f"{source.group}/{group}"


def documents(corpus: Any, **options: Any) -> Iterator[str]:
    """Stream the documents of a corpus. The options are those of `Reading`.

    >>> list(documents(Upload("chat.jsonl", b'{"turns": [{"text": "Hi"}]}'), field="turns[].text"))
    ['Hi']
    """
    return iter(open_corpus(corpus, **options))


def open_corpus(
    corpus: Any,
    *,
    check_path: Callable[[Path], None] | None = None,
    parallel: bool | None = None,
    field: str | Sequence[str] = Reading.field,
    **options: Any,
) -> Corpus:
    """Find the files of a corpus and settle its options, which are those of `Reading`.

    A corpus is a path, an `Upload`, a list of those, an iterable of texts or records, or a mapping
    from group to any of these. A `Corpus` is returned as it is. `check_path` sees each file's
    path before it is read, and refuses it by raising. Files stated to be `parallel` are groups,
    and so are several fields.
    """
    given: Any = field if isinstance(field, list | tuple) and field else [field]
    readings = [Reading(field=each, **options) for each in given]
    reading, fields = readings[0], list(dict.fromkeys(each.field for each in readings))
    if isinstance(corpus, Corpus):
        if reading != Reading():
            raise ExplorerError("This corpus is open already. Give the options to open_corpus.")
        return corpus
    named, finder = isinstance(corpus, Mapping), Finder(reading, check_path)
    sources = [
        Source(content, str(group))
        for group, part in (corpus.items() if named else [(ALL, corpus)])
        for content in _contents(part, finder)
    ]
    if not sources:
        others = f", only {listed(finder.left_out)}" if finder.left_out else ""
        raise ExplorerError(f"The corpus has no files of text{others}. Check the path.")
    files = Corpus(tuple(sources), reading).files
    check_uploads(files)
    texts = [each for each in sources if each.format == "text" and not each.partition(reading)]
    if reading.group_column and texts:
        raise ExplorerError(
            f"{texts[0].name} is read as text, so it has no column {reading.group_by!r}. "
            "Group by file instead."
        )

    sources = [replace(each, group=_within(each, each.partition(reading))) for each in sources]
    if len(fields) > 1:
        if reading.group_by == "file":
            sources = _grouped_by_file(sources)
        sources = _by_field(sources, fields, pooled=reading.group_by == ALL)
        named, reading = True, replace(reading, field=", ".join(fields))

    alignment = _alignment(sources, reading, named)
    by_file = not named and len(files) > 1 and (alignment or parallel)
    reading = replace(
        reading,
        unit=reading.unit or ("line" if alignment else "file"),
        group_by=reading.group_by or ("file" if by_file else ALL),
    )
    if reading.group_by == "file" and len(fields) == 1:
        sources = _grouped_by_file(sources)
    has_gaps = alignment and len({source.group for source in sources}) == len(sources)
    gaps = alignment.gaps if alignment and has_gaps else frozenset()
    return Corpus(tuple(sources), reading, tuple(finder.left_out), gaps)


def _alignment(sources: list[Source], reading: Reading, named: bool) -> Alignment | None:
    files = [source for source in sources if source.format != "items"]
    is_settled = reading.unit not in (None, "line") or (reading.unit and reading.group_by == ALL)
    if len(files) < 2 or is_settled or reading.group_column:
        return None
    by_line = replace(reading, unit="line")
    groups = files if named else _grouped_by_file(files)
    return align(
        [source.group for source in groups],
        Corpus(tuple(files), reading).files,
        lambda place: (chunk for chunk, _ in files[place].chunks(by_line)),
    )


def _by_field(sources: list[Source], fields: list[str], *, pooled: bool) -> list[Source]:
    """Each table once for each field, as translations in columns side by side need."""
    for source in sources:
        if source.format == "text" or isinstance(source.content, Iterator):
            raise ExplorerError(
                f"Several fields need a table that can be read again, and {source.name} is not "
                "one. Give one field, or a file or list of records."
            )
    return [
        Source(source.content, source.group if pooled else _within(source, field), field)
        for source in sources
        for field in fields
    ]


def _contents(part: Any, finder: Finder) -> list[Any]:
    if isinstance(part, str | os.PathLike | Upload):
        return finder.files(part)
    if not isinstance(items_of(part), Iterable) or isinstance(part, bytes | Mapping):
        raise ExplorerError(
            f"A corpus cannot be {type(part).__name__}. Give a path, a list of texts, or a "
            "mapping from group to either."
        )
    first = list(islice(items_of(part), _ITEMS_TO_JUDGE_BY))
    if not isinstance(part, Documents):
        refuse_names_of_files(first)
    if isinstance(part, Iterator):
        part = chain(first, part)
    if not first or not isinstance(first[0], os.PathLike | Upload | CorpusFile):
        return [part]
    return [file for item in part for file in finder.files(item)]


def _grouped_by_file(sources: list[Source]) -> list[Source]:
    """Each file is named by the first of its stem, name, folder and path that tells it apart."""

    def names(source: Source) -> tuple[str, ...]:
        if not isinstance(file := source.content, CorpusFile):
            return (source.group,) * 4
        path = file.unpacked_name
        forms = path.stem, path.name, path.parent.name or file.name, file.name
        return tuple(_within(source, form) for form in forms)

    forms = list(zip(*map(names, sources), strict=True))
    numbered = tuple(f"{name} ({number})" for number, name in enumerate(forms[-1], 1))
    chosen = next((form for form in forms if len(set(form)) == len(form)), numbered)
    return [replace(source, group=name) for source, name in zip(sources, chosen, strict=True)]
