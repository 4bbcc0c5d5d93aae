"""Words with their morphemes: MorphScore's files, a table, or a mapping."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, islice
from pathlib import PurePath
from typing import Any

from explorer.corpus.boundaries.words import Word
from explorer.corpus.reading.fields import Unreadable, find_key, is_list
from explorer.corpus.reading.options import Reading
from explorer.corpus.reading.records import Record, group_in
from explorer.corpus.reading.sources import Corpus, Source, open_corpus
from explorer.errors import ExplorerError
from explorer.support.text import clean
from explorer.support.wording import listed

_LAYOUTS = [
    ("full_word", "pt1", "rest"),
    ("wordform", "preceding_part", "stem", "following_part"),
    *(
        (word, parts)
        for word in ("word", "wordform", "form")
        for parts in ("morphemes", "morphs", "segments", "segmentation", "parts")
    ),
]
"""The word's column, then those of its parts. The first two are MorphScore's versions."""
_SEPARATORS = [r"[\s\[\]'\",]+", r"[\s|+·/@;]+", r"[\s\-_.=]+"]
_FILE_ENDING = re.compile(r"(_morph)?_data$")
_TABLE_SUFFIXES = {".csv", ".tsv", ".jsonl", ".json", ".parquet", ".xlsx", ".gz", ".zip"}
_RECORDS_AT_ONCE = 10_000


class Morphemes:
    """It counts the rows that it leaves out as they are read."""

    def __init__(self, source: Any, **options: Any) -> None:
        by_file: dict[str, Any] = (
            {} if isinstance(source, Mapping | Corpus) else {"group_by": "file"}
        )
        given = {name: value for name, value in options.items() if value is not None}
        self.corpus = open_corpus(_as_records(source), **(by_file | given))
        self._unusable: Counter[str] = Counter()
        self._first_unusable = ""

    def __iter__(self) -> Iterator[tuple[str, list[Word]]]:
        reading = self.corpus.reading
        for source in self.corpus.sources:
            records = (record for record, _ in source.records(reading))
            while some := list(islice(records, _RECORDS_AT_ONCE)):
                yield from self._words(some, source, reading).items()

    @property
    def notes(self) -> list[str]:
        if not self._unusable:
            return []
        counts = listed([f"{count:,} in {group}" for group, count in self._unusable.items()])
        return [
            f"Rows left out because their parts are empty or do not join to the word: {counts}. "
            f"The first is {self._first_unusable}."
        ]

    def _words(self, records: list[Record], source: Source, reading: Reading) -> dict[str, list]:
        found: defaultdict[str, list[Word]] = defaultdict(list)
        group, by_column = _FILE_ENDING.sub("", source.group) or source.group, reading.group_column
        layout: Sequence[Any] = ()
        for name, line, fields, problem in records:
            try:
                if problem:
                    raise Unreadable(problem)
                layout = layout or _layout(fields)
                group = group_in(fields, by_column) if by_column else group
            except Unreadable as error:
                raise ExplorerError(f"{name}, line {line:,}: {error}") from None
            if word := _word(*map(fields.get, layout)):
                found[group].append(word)
            else:
                self._unusable[group] += 1
                self._first_unusable = self._first_unusable or f"{name}, line {line:,}"
        return found


def _as_records(source: Any) -> Any:
    """A mapping from word to morphemes becomes records. Any other is from group to source."""
    if not isinstance(source, Mapping) or not source:
        return source
    if all(map(_are_morphemes, source.values())):
        return [{"word": word, "morphemes": parts} for word, parts in source.items()]
    return {group: _as_records(part) for group, part in source.items()}


def _are_morphemes(value: Any) -> bool:
    if isinstance(value, str):
        return PurePath(value).suffix.lower() not in _TABLE_SUFFIXES
    return isinstance(value, list | tuple) and all(isinstance(part, str) for part in value)


def _layout(fields: Mapping[Any, Any]) -> list[Any]:
    for names in _LAYOUTS:
        if None not in (keys := [find_key(fields, name) for name in names]):
            return keys
    raise Unreadable(
        f"the columns are {listed([repr(str(key)[:40]) for key in fields])}. Name two of them "
        "word and morphemes, or give MorphScore's files."
    )


def _word(text: Any, *cells: Any) -> Word | None:
    """The word and its boundaries, or None if its parts do not make it up."""
    if not isinstance(text, str) or not (text := clean(text.strip())):
        return None
    if len(cells) > 1:  # A part a column. A stem alone has no boundary to find.
        return _joined(text, parts) if len(parts := _filled(cells)) > 1 else None
    if not isinstance(cell := cells[0], str):
        return _joined(text, _filled(cell)) if is_list(cell) else None
    readings = (_joined(text, _filled(re.split(mark, cell))) for mark in _SEPARATORS)
    return next(filter(None, readings), None)


def _joined(text: str, parts: list[str]) -> Word | None:
    if "".join(parts) != text:  # They may differ only in case, or in how accents are stored.
        form: Any = "NFC" if unicodedata.is_normalized("NFC", text) else "NFD"
        parts = [unicodedata.normalize(form, part) for part in parts]
        if (whole := "".join(parts)).lower() != text.lower() or len(whole) != len(text):
            return None
    return text, tuple(accumulate(map(len, parts[:-1])))


def _filled(parts: Iterable[Any]) -> list[str]:
    return [text for part in parts if isinstance(part, str) and (text := part.strip())]
