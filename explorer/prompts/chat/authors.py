"""Which characters of a filled-in template came from which message.

A search settles it where the texts fit in only one way. It would also find "user" in the
template's own header, so otherwise the template is filled in again with marks around each text,
and believed if it gives the same text apart from the marks.
"""

import re
from collections.abc import Iterator
from copy import deepcopy
from functools import reduce
from itertools import groupby, pairwise
from operator import getitem
from typing import Any, NamedTuple

from rapidfuzz.distance import Postfix, Prefix

from explorer.prompts.chat.messages import Chat, Message, Text
from explorer.prompts.chat.rendering import try_render

_OPEN, _CLOSE, _STOP = "\ufdd0", "\ufdd1", "\ufdd2"  # Noncharacters, reserved for internal use.
_MARK = re.compile(f"([{_OPEN}{_CLOSE}])([0-9]{{1,9}}){_STOP}")
# Reasoning is dropped if its first characters are not this near to the text before it.
_START, _REACH = 8, 2000

_Found = tuple[int, int, int]
"""A text's number, and the start and end of its core."""


class Span(NamedTuple):
    message: int
    start: int
    end: int
    text: int
    """Its number among the conversation's texts."""


def message_spans(output: str, template: str, chat: Chat, texts: list[Text]) -> list[Span]:
    """Where a conversation's `texts` are in the template's `output`, in order."""
    found, is_complete = _searched(output, texts)
    others = f"{template}{chat.variables}"
    is_settled = is_complete and _fits_no_later(output, texts, found)
    if not is_settled or any(text.core in others for text in texts):
        marked = try_render(template, _with_marks(chat.messages, texts), chat.variables)
        if marked is not None and _MARK.sub("", marked) == output:
            found = [each for each in _between_marks(output, marked, texts) if each[2] > each[1]]
    return [_with_edges(output, texts[each[0]], *each) for each in found]


def _searched(output: str, texts: list[Text]) -> tuple[list[_Found], bool]:
    """Each text as early as it fits, and whether none is missing but reasoning that is dropped."""
    found, is_complete, end = [], True, 0
    for number, (_, _, kind, _, core, _) in enumerate(texts):
        if kind == "reasoning" and end and output.find(core[:_START], end, end + _REACH) < 0:
            continue
        if (start := output.find(core, end)) < 0:
            is_complete = False
        else:
            found.append((number, start, end := start + len(core)))
    return found, is_complete


def _fits_no_later(output: str, texts: list[Text], found: list[_Found]) -> bool:
    end = len(output)
    for number, start, _ in reversed(found):
        if output.find(texts[number].core, start + 1, end) >= 0:
            return False
        end = start
    return True


def _with_marks(messages: list[Message], texts: list[Text]) -> list[Message]:
    marked = deepcopy(messages)
    for path, parts in groupby(enumerate(texts), lambda each: (each[1].message, *each[1].path)):
        holder: Any = reduce(getitem, path[:-1], marked)  # type: ignore[arg-type]
        rest, written = holder[path[-1]], ""
        for number, (*_, before, core, after) in parts:
            written += f"{before}{_OPEN}{number}{_STOP}{core}{_CLOSE}{number}{_STOP}{after}"
            rest = rest[len(before) + len(core) + len(after) :]
        holder[path[-1]] = written + rest
    return marked


def _between_marks(output: str, marked: str, texts: list[Text]) -> Iterator[_Found]:
    marks, removed = [], 0
    for match in _MARK.finditer(marked):
        if int(match[2]) < len(texts):
            marks.append((match[1], int(match[2]), match.start() - removed))
        removed += len(match[0])
    edged = [("", -1, 0), *marks, ("", -1, len(output))]
    for (left, opened, start), (right, closed, end) in pairwise(edged):
        if (left, right, opened) == (_OPEN, _CLOSE, closed):
            yield opened, start, end
            continue
        # One mark is missing where a template keeps only the start or the end of a text.
        between = output[start:end]
        if left == _OPEN:
            yield opened, start, start + Prefix.similarity(between, texts[opened].core)
        if right == _CLOSE:
            yield closed, end - Postfix.similarity(between, texts[closed].core), end


def _with_edges(output: str, text: Text, number: int, start: int, end: int) -> Span:
    """What stood around the core is the message's too, where the template has kept it."""
    if text.before and output.endswith(text.before, 0, start):
        start -= len(text.before)
    if text.after and output.startswith(text.after, end):
        end += len(text.after)
    return Span(text.message, start, end, number)
