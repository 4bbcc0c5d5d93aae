"""Where an aggregate tokenizer finds markers in a text, and what it leaves to a language's model."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from explorer.backends.canary import timestamps
from explorer.backends.canary.markers import EOS, MARKER, TIMESTAMP
from explorer.backends.common.added_tokens import split_at_names


class Run(NamedTuple):
    start: int
    text: str
    is_token: bool


def split_at_markers(text: str, markers: Collection[str], extra: Collection[str]) -> Iterator[Run]:
    """`extra` are names that the user added, which match anywhere."""
    for start, part, is_name in split_at_names(text, extra):
        yield from [Run(start, part, True)] if is_name else _as_nemo(part, start, markers)


def _as_nemo(text: str, start: int, markers: Collection[str]) -> Iterator[Run]:
    if not MARKER.sub("", text) and all(name in markers for name in MARKER.findall(text)):
        yield from (Run(start + m.start(), m[0], True) for m in MARKER.finditer(text))
        return
    body = text.removesuffix(EOS)
    if TIMESTAMP.search(body):
        for item in timestamps.ITEM.finditer(body):
            yield Run(start + item.start(), item[0], bool(TIMESTAMP.fullmatch(item[0])))
    else:
        yield Run(start, body, False)
    if body != text:
        yield Run(start + len(body), EOS, True)
