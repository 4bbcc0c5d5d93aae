"""Which characters of a filled-in template came from which message.

Searching for a message would find "user" in the template's own header. So the template is filled
in again with marks around each text, and believed if it gives the same text apart from the marks.
"""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise, takewhile
from typing import Any, NamedTuple

from explorer.prompts.chat_rendering import Message

_OPEN, _CLOSE, _STOP = "\ufdd0", "\ufdd1", "\ufdd2"  # Noncharacters, reserved for internal use.
_MARK = re.compile(f"([{_OPEN}{_CLOSE}])([0-9]{{1,9}}){_STOP}")
_STEERING = ("role", "type")


class Stretch(NamedTuple):
    message: int
    start: int
    end: int


def stretches(
    text: str, messages: list[Message], fill: Callable[[list[Message]], str | None]
) -> list[Stretch]:
    """Where the messages' texts are in `text`. `fill` gives the text for other messages."""
    texts: list[tuple[int, str]] = []

    def mark(value: Any, message: int) -> Any:
        if isinstance(value, dict):
            return {k: v if k in _STEERING else mark(v, message) for k, v in value.items()}
        if isinstance(value, list):
            return [mark(item, message) for item in value]
        if not isinstance(value, str) or not (core := value.strip()):
            return value
        number = f"{len(texts)}{_STOP}"
        texts.append((message, value))
        # Outer whitespace stays outside the marks, where the template can trim it.
        return value.replace(core, f"{_OPEN}{number}{core}{_CLOSE}{number}", 1)

    marked = fill([mark(message, index) for index, message in enumerate(messages)])
    faithful = marked is not None and _MARK.sub("", marked) == text
    found = _between_marks(text, marked or "", texts) if faithful else _searched(text, texts)
    return [_with_whitespace(text, *texts[number], start, end) for number, start, end in found]


def _between_marks(
    text: str, marked: str, texts: list[tuple[int, str]]
) -> Iterator[tuple[int, int, int]]:
    marks, removed = [], 0
    for match in _MARK.finditer(marked):
        if int(match[2]) < len(texts):
            marks.append((match[1], int(match[2]), match.start() - removed))
        removed += len(match[0])
    edged = [("", -1, 0), *marks, ("", -1, len(text))]
    for (left, opened, start), (right, closed, end) in pairwise(edged):
        if (left, right, opened) == (_OPEN, _CLOSE, closed):
            yield opened, start, end
            continue
        # One mark is missing where a template keeps part of a text, as when it drops reasoning.
        between = text[start:end]
        if left == _OPEN:
            yield opened, start, start + _shared_start(between, texts[opened][1].strip())
        if right == _CLOSE:
            yield closed, end - _shared_start(between[::-1], texts[closed][1].strip()[::-1]), end


def _shared_start(a: str, b: str) -> int:
    return sum(takewhile(bool, map(str.__eq__, a, b)))


def _searched(text: str, texts: list[tuple[int, str]]) -> Iterator[tuple[int, int, int]]:
    end = 0
    for number, (_, value) in enumerate(texts):
        if (start := text.find(value.strip(), end)) >= 0:
            end = start + len(value.strip())
            yield number, start, end


def _with_whitespace(text: str, message: int, value: str, start: int, end: int) -> Stretch:
    before, _, after = value.partition(value.strip())
    start -= len(before) * text.endswith(before, 0, start)
    return Stretch(message, start, end + len(after) * text.startswith(after, end))
