"""Source code, whose true boundaries are those of a Pygments lexer's tokens."""

import ast
import heapq
import random
import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
from pygments import lexers
from pygments.token import Name
from pygments.util import ClassNotFound

from explorer.corpus.boundaries.cuts import Joined
from explorer.corpus.boundaries.tallies import CutTally, Marked, Marks, count_between, worst_spans
from explorer.corpus.reading.files import CorpusFile
from explorer.corpus.reading.sources import ALL, Corpus, Source, group_of, open_corpus
from explorer.corpus.tallying.text import by_bucket
from explorer.errors import ExplorerError
from explorer.support.rows import bounds_of
from explorer.support.text import Ints, code_points, ints, whitespace_mask
from explorer.support.wording import listed

SAMPLE_CHARACTERS = 300_000
PASSAGE_LINES = 50
"""The bootstrap resamples passages of this many lines."""
_LONGEST_EXAMPLE = 100
_NOT_CODE = {"Text only", "Markdown", "reStructuredText"}
_IDENTIFIER = re.compile(r"[^\W\d]\w*")


class _File(NamedTuple):
    priority: float
    text: str
    language: str


class Code:
    """Lexing is slower than encoding, so a large group is sampled unless `exact`."""

    def __init__(
        self, source: Any, language: str | None, exact: bool, seed: int, **options: Any
    ) -> None:
        if language is not None and not _named(language):
            raise ExplorerError(
                f"Pygments knows no language {language!r}. Give one such as python."
            )
        settled: dict[str, Any] = {} if isinstance(source, Corpus) else {"unit": "file"}
        self.corpus = _without_stray_tables(open_corpus(source, **(options | settled)))
        self._language, self._exact, self._seed = language, exact, seed
        self._unknown: dict[str, None] = {}
        self._sampled: dict[str, None] = {}

    def __iter__(self) -> Iterator[Marked]:
        held: defaultdict[str, list[_File]] = defaultdict(list)
        sizes: Counter[str] = Counter()
        passages: Counter[str] = Counter()

        def marked(group: str) -> Marked:
            lexed = _Lexed(held.pop(group), passages[group])
            passages[group], sizes[group] = lexed.next_key, 0
            return Marked(group, lexed.joined, False, lexed.tally)

        for group, file in self._files():
            heapq.heappush(held[group], file)
            sizes[group] += len(file.text)
            if self._exact and sizes[group] >= SAMPLE_CHARACTERS:
                yield marked(group)
            while not self._exact and sizes[group] - len(held[group][0].text) >= SAMPLE_CHARACTERS:
                sizes[group] -= len(heapq.heappop(held[group]).text)
                self._sampled[group] = None
        if self._unknown and not sizes:
            raise ExplorerError(
                f"The language of {listed(list(self._unknown), 3)} is not known. Give files with "
                "their extensions, or name the language."
            )
        yield from map(marked, list(held))

    @property
    def notes(self) -> Iterator[str]:
        yield "A word is a token of Pygments' lexer. A run of whitespace is one place."
        if self._unknown:
            yield f"Left out, since their language is not known: {listed(list(self._unknown))}."
        if self._sampled:
            yield (
                f"From a seeded sample of whole files, about {SAMPLE_CHARACTERS:,} characters a "
                f"group: {listed(list(self._sampled))}. The exact option counts them all."
            )

    def _files(self) -> Iterator[tuple[str, _File]]:
        draw, reading = random.Random(self._seed), replace(self.corpus.reading, unit="file")
        for source in self.corpus.sources:
            by_file = _of_file(source)
            for chunk, _ in source.chunks(reading):
                group = group_of(source, chunk)
                stated = _named(self._language or "") or by_file or _named(chunk.group or group)
                for text in filter(str.strip, chunk.texts):
                    if language := stated or ("Python" if _is_python(source, text) else None):
                        yield (
                            language if group == ALL else group,
                            _File(draw.random(), text, language),
                        )
                    else:
                        self._unknown[chunk.group or source.name] = None


def _without_stray_tables(corpus: Corpus) -> Corpus:
    """Among source files, JSON and CSV files are settings and fixtures, not records of code."""
    if not any(map(_of_file, corpus.sources)):
        return corpus
    tables = [source for source in corpus.sources if source.format not in ("text", "items")]
    return replace(
        corpus,
        sources=tuple(source for source in corpus.sources if source.format in ("text", "items")),
        left_out=(*corpus.left_out, *(source.name for source in tables)),
    )


@lru_cache(256)
def _named(alias: str) -> str | None:
    try:
        lexer = lexers.find_lexer_class(alias) or lexers.find_lexer_class_by_name(alias)
    except ClassNotFound:
        return None
    return None if lexer.name == "Text only" else lexer.name


def _of_file(source: Source) -> str | None:
    if not isinstance(file := source.content, CorpusFile) or file.format != "text":
        return None
    path = file.unpacked_name
    return _of_file_name(f"a{path.suffix}" if path.suffix else path.name)


@lru_cache(256)
def _of_file_name(name: str) -> str | None:
    lexer = lexers.find_lexer_class_for_filename(name)
    return lexer.name if lexer and lexer.name not in _NOT_CODE else None


def _is_python(source: Source, text: str) -> bool:
    """For a text with no name to go by. A word or two of prose would parse as an expression."""
    if source.format == "text" and source.name != "stdin":
        return False
    try:
        with warnings.catch_warnings(action="ignore"):
            body = ast.parse(text).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return any(not isinstance(s, ast.Expr) or isinstance(s.value, ast.Call) for s in body)


class _Lexed:
    """Files with their lexer's tokens.

    Tokenizers hang a space on either of its neighbours, so a place in whitespace is moved to the
    next character that is not whitespace.
    """

    def __init__(self, files: list[_File], first_key: int) -> None:
        self.joined = joined = Joined([file.text for file in files])
        starts, names = [], []
        for file, offset in zip(files, joined.starts.tolist(), strict=False):
            lexer: Any = lexers.find_lexer_class(file.language)
            # The raw tokens, since `get_tokens` would change line ends and so the places.
            for _, kind, value in lexer().get_tokens_unprocessed(file.text + "\n"):
                starts.append(offset)
                if kind in Name and _IDENTIFIER.fullmatch(value):
                    names.append((offset, offset + len(value)))
                offset += len(value)
        self._visible = np.append(np.flatnonzero(~whitespace_mask(joined.text)), len(joined.text))
        self._openings = np.append(self._moved(joined.starts), len(joined.text))
        self._words = self._moved(ints(starts).clip(max=len(joined.text)))[:-1]
        self._boundaries = np.setdiff1d(self._words, self._openings)
        self._names = ints([start for start, _ in names]), ints([end for _, end in names])

        ends = np.flatnonzero(code_points(joined.text) == ord("\n"))
        line_starts = np.append(0, ends[:-1] + 1)
        firsts = self._visible[self._visible.searchsorted(line_starts)]
        filled = firsts < ends
        self._line_starts, self._firsts, self._ends = (
            line_starts[filled],
            firsts[filled],
            ends[filled],
        )
        file_of = joined.starts.searchsorted(self._firsts, "right") - 1
        lines = np.bincount(file_of, minlength=len(files))
        passages = bounds_of(-(-lines // PASSAGE_LINES))
        in_file = np.arange(len(file_of)) - bounds_of(lines)[file_of]
        self._keys = first_key + passages[file_of] + in_file // PASSAGE_LINES
        self.next_key = first_key + int(passages[-1])

    def tally(self, exact_cuts: Ints) -> CutTally:
        cuts = np.setdiff1d(self._moved(exact_cuts), self._openings, assume_unique=True)
        hit = np.intersect1d(cuts, self._boundaries, assume_unique=True)
        words, true, made, hits = (
            count_between(places, self._firsts - 1, self._ends)
            for places in (self._words, self._boundaries, cuts, hit)
        )
        pieces = 1 + count_between(cuts, *self._names)
        name_keys = self._keys[self._firsts.searchsorted(self._names[0], "right") - 1]
        is_indented = self._firsts > self._line_starts
        indent = count_between(exact_cuts, self._line_starts, self._firsts + 1) * is_indented
        by_line: dict[str, Any] = {
            "units": np.ones(len(true)),
            "words": words,
            "boundaries": true,
            "cuts": made,
        }
        by_line |= {"hits": hits, "indents": is_indented, "indent_tokens": indent}
        by_name: dict[str, Any] = {"identifiers": pieces > 0, "whole_identifiers": pieces == 1}
        by_name |= {"identifier_tokens": pieces}
        sums = {name: by_bucket(self._keys, amount) for name, amount in by_line.items()}
        sums |= {name: by_bucket(name_keys, amount) for name, amount in by_name.items()}

        is_short = self._ends - self._line_starts <= _LONGEST_EXAMPLE
        lines, marks = (self._line_starts, self._ends), Marks(self._boundaries, exact_cuts, hit)
        worst_lines = partial(worst_spans, self.joined, lines, marks)
        fragmented = worst_spans(self.joined, self._names, marks, pieces - 1)
        worst = {
            "recall": worst_lines((true - hits) * is_short),
            "precision": worst_lines((made - hits) * is_short),
            "whole_identifiers": fragmented,
            "identifier_tokens": fragmented,
            "indent_tokens": worst_lines(indent * is_short),
        }
        return CutTally(sums, worst)

    def _moved(self, places: Ints) -> Ints:
        return np.unique(self._visible[self._visible.searchsorted(places)])
