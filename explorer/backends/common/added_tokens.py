"""Matching added tokens, for families whose library does not."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import groupby

from explorer.core.placement import Placement, from_spans, joined
from explorer.core.trace import Stages, Word

_DEEPEST = 50


def split_at_names(text: str, names: Collection[str]) -> Iterator[tuple[int, str, bool]]:
    """The start and text of each name, longest first, and of what lies between; and which it is."""
    done = 0
    if names:
        for match in _any_of(frozenset(names)).finditer(text):
            yield done, text[done : match.start()], False
            yield match.start(), match[0], True
            done = match.end()
    yield done, text[done:], False


@lru_cache(32)
def _any_of(names: frozenset[str]) -> re.Pattern[str]:
    return re.compile(_tree(sorted(names, reverse=True), 0))


def _tree(names: list[str], shared: int) -> str:
    """What follows the names' `shared` characters, branching so that a search tries few of them.

    In reverse order a name comes after those that it begins, so the longest wins.
    """
    if len(names) == 1 or shared == _DEEPEST:
        return "|".join(re.escape(name[shared:]) for name in names)
    runs = groupby(names, lambda name: name[shared : shared + 1])
    return "|".join(f"{re.escape(c)}(?:{_tree(list(run), shared + 1)})" for c, run in runs)


def place_around(
    text: str, added: Mapping[str, int], place: Callable[[str], Placement]
) -> Placement:
    """Take out the names in `added`, and `place` each stretch between them."""
    if not added:
        return place(text)
    return joined(
        (from_spans([added[part]], [(0, len(part))]) if is_name else place(part)).moved(start)
        for start, part, is_name in split_at_names(text, added)
    )


def trace_around(
    text: str, added: Mapping[str, int], trace: Callable[[str], Iterable[Word]]
) -> Stages:
    """Likewise for the trace of a family that has no normaliser."""
    words: list[Word] = []
    for _, part, is_name in split_at_names(text, added):
        if part:
            words += [Word.whole(part, "added", added[part])] if is_name else trace(part)
    return Stages(text, words)
