"""Matching added tokens, for families whose library does not."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping

from explorer.placement import Placement, from_spans, joined
from explorer.trace import Stages, Word


def stretches(text: str, names: Collection[str]) -> Iterator[tuple[int, str, bool]]:
    """The start and text of each name, longest first, and of what lies between; and which it is."""
    done = 0
    if names:
        for match in re.finditer("|".join(map(re.escape, sorted(names, key=len)[::-1])), text):
            yield done, text[done : match.start()], False
            yield match.start(), match[0], True
            done = match.end()
    yield done, text[done:], False


def place_around(
    text: str, added: Mapping[str, int], place: Callable[[str], Placement]
) -> Placement:
    """Take out the names in `added`, and `place` each stretch between them."""
    if not added:
        return place(text)
    return joined(
        (from_spans([added[part]], [(0, len(part))]) if is_name else place(part)).moved(start)
        for start, part, is_name in stretches(text, added)
    )


def trace_around(
    text: str, added: Mapping[str, int], trace: Callable[[str], Iterable[Word]]
) -> Stages:
    """Likewise for the trace of a family that has no normaliser."""
    words: list[Word] = []
    for _, part, is_name in stretches(text, added):
        if part:
            words += [Word.whole(part, "added", added[part])] if is_name else trace(part)
    return Stages(text, words)
