"""Matching added tokens, for families whose library does not."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple

from explorer.core.placement import Placement, from_spans, joined
from explorer.core.trace import Stages, Word
from explorer.core.vocabulary import AddedToken

_DEEPEST = 50


class Run(NamedTuple):
    """Part of a text: an added token with its id, or what is left to the model."""

    start: int
    text: str
    id: int | None


class Matcher:
    """Finds the leftmost name, and of those the longest."""

    def __init__(self, tokens: Sequence[AddedToken]) -> None:
        self._ids = {token.piece: token.id for token in tokens}
        ordinary = frozenset(token.piece for token in tokens if not token.special)
        self._names = {False: ordinary, True: frozenset(self._ids)}

    def runs(self, text: str, parse_special: bool) -> list[Run]:
        return [
            Run(start, part, self._ids[part] if is_name else None)
            for start, part, is_name in split_at_names(text, self._names[bool(parse_special)])
            if part
        ]

    def encode(
        self, text: str, parse_special: bool, encode: Callable[[str], list[int]]
    ) -> list[int]:
        if not self._names[bool(parse_special)]:
            return encode(text)
        ids: list[int] = []
        for run in self.runs(text, parse_special):
            ids += encode(run.text) if run.id is None else [run.id]
        return ids

    def trace(
        self, text: str, parse_special: bool, trace: Callable[[str], Iterable[Word]]
    ) -> Stages:
        words: list[Word] = []
        for run in self.runs(text, parse_special):
            words += trace(run.text) if run.id is None else [Word.whole(run.text, "added", run.id)]
        return Stages(text, words)


def split_at_names(text: str, names: Collection[str]) -> Iterator[tuple[int, str, bool]]:
    """The start and text of each name, longest first, and of what lies between; and which it is."""
    done = 0
    if names:
        for match in any_of(frozenset(names)).finditer(text):
            yield done, text[done : match.start()], False
            yield match.start(), match[0], True
            done = match.end()
    yield done, text[done:], False


@lru_cache(32)
def any_of(names: frozenset[str]) -> re.Pattern[str]:
    return re.compile(_tree(sorted(names, reverse=True), 0))


def _tree(names: list[str], shared: int) -> str:
    """What follows the names' `shared` characters, branching so that a search tries few of them.

    In reverse order a name comes after those that it begins, so the longest wins.
    """
    if len(names) == 1 or shared == _DEEPEST:
        return "|".join(re.escape(name[shared:]) for name in names)
    runs = groupby(names, lambda name: name[shared : shared + 1])
    return "|".join(f"{re.escape(c)}(?:{_tree(list(run), shared + 1)})" for c, run in runs)


def place_runs(runs: Sequence[Run], place: Callable[[str], Placement]) -> Placement:
    if len(runs) == 1 and runs[0].id is None and runs[0].start == 0:
        return place(runs[0].text)
    return joined(
        (place(text) if i is None else from_spans([i], [(0, len(text))])).moved(start)
        for start, text, i in runs
    )


def numbered(names: Mapping[str, bool], first_id: int) -> list[AddedToken]:
    """From each name, and whether it is special."""
    return [AddedToken(i, *item) for i, item in enumerate(names.items(), first_id)]


def declaration(tokens: Sequence[AddedToken]) -> dict[str, Any]:
    """These tokens as `tokenizer_config.json` lists them."""
    listed = {str(t.id): {"content": t.piece, "special": t.special} for t in tokens}
    return {"added_tokens_decoder": listed} if listed else {}
