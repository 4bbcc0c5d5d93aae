"""The documents, words and characters behind a report's figures."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Iterator
from functools import reduce
from operator import add
from typing import Any

from explorer.corpus.tallying.summaries import EVIDENCE, Counts
from explorer.corpus.tallying.tallies import Tallies

DOCUMENT_COLUMNS = ["group", "source", "line", "tokens", "bytes", "bytes_per_token", "text"]
WORD_COLUMNS = ["group", "word", "tokens"]
CHARACTER_COLUMNS = ["character", "code_point", "name", "count", "example"]


def documents(tallies: Tallies, name: str, groups: list[str], which: str) -> Iterator[tuple]:
    found = (
        (d, group) for group in groups for d in getattr(tallies.tokens[name][group], which).items
    )
    for document, group in _greatest(found):
        _, _, source, line, tokens, size, text = document
        yield group, source, line, tokens, size, size / tokens if tokens else None, text


def words(tallies: Tallies, name: str, groups: list[str]) -> Iterator[tuple]:
    spaced = (group for group in groups if tallies.text[group].has_words)
    found = (
        (w, group) for group in spaced for w in tallies.tokens[name][group].sampled.fragmented.items
    )
    return ((group, word, tokens) for (tokens, word), group in _greatest(found))


def characters(tallies: Tallies, name: str, groups: list[str]) -> Iterator[tuple]:
    counts = total(tallies, name, groups, "lost_characters")
    examples = total(tallies, name, groups, "lost_examples").found
    for point, count in commonest(counts):
        character = chr(point)
        yield (
            character,
            f"U+{point:04X}",
            unicodedata.name(character, ""),
            count,
            examples[point][1],
        )


def total(tallies: Tallies, name: str, groups: list[str], what: str) -> Any:
    return reduce(add, (getattr(tallies.tokens[name][group], what) for group in groups))


def commonest(counts: Counts) -> Iterable[tuple[int, int]]:
    order = (-counts.counts).argsort(kind="stable")
    return zip(counts.keys[order].tolist(), counts.counts[order].tolist(), strict=True)


def _greatest(found: Iterable[tuple]) -> list[tuple]:
    return sorted(found, reverse=True)[:EVIDENCE]
