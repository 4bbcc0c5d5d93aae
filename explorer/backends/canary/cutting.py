"""Where an aggregate tokenizer finds markers in a text, and what it leaves to a language's model."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from explorer.backends.canary import timestamps
from explorer.backends.canary.markers import EOS, MARKER, TIMESTAMP


class Stretch(NamedTuple):
    start: int
    text: str
    is_token: bool


def stretches(text: str, markers: Collection[str], extra: Collection[str]) -> Iterator[Stretch]:
    """`extra` are names that the user added, which match anywhere."""
    done = 0
    names = "|".join(map(re.escape, sorted(extra, key=len, reverse=True)))
    for match in re.finditer(names, text) if extra else ():
        yield from _as_nemo(text[done : match.start()], done, markers)
        yield Stretch(match.start(), match[0], True)
        done = match.end()
    yield from _as_nemo(text[done:], done, markers)


def _as_nemo(text: str, start: int, markers: Collection[str]) -> Iterator[Stretch]:
    if not MARKER.sub("", text) and all(name in markers for name in MARKER.findall(text)):
        yield from (Stretch(start + m.start(), m[0], True) for m in MARKER.finditer(text))
        return
    body = text.removesuffix(EOS)
    if TIMESTAMP.search(body):
        for item in timestamps.ITEM.finditer(body):
            yield Stretch(start + item.start(), item[0], bool(TIMESTAMP.fullmatch(item[0])))
    else:
        yield Stretch(start, body, False)
    if body != text:
        yield Stretch(start + len(body), EOS, True)
