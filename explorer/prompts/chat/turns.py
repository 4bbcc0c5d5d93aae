"""How a template opens and closes the assistant's turn, learnt from small trial conversations.

Comparing a conversation with its own beginning would fail wherever a template rewrites earlier
turns, as those of reasoning models do.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from rapidfuzz.distance import Prefix

from explorer.prompts.chat.messages import Message

Fill = Callable[[list[Message], bool], str | None]
"""A template's text for some messages, with or without the generation prompt."""

# What looks like a control token, so that the turns are the same for every tokenizer.
_MARKER = re.compile(r"<[^<>\s]{1,60}>|\[/?[A-Z_]{1,60}\]")
_PIECE = re.compile(rf"{_MARKER.pattern}|\w+|.", re.S)
_QUESTION, _REASONING, _ANSWER, _ARGUMENT, _RESULT, _FOLLOW_UP = (f"trial{n}x" for n in range(6))
_CALL_ID = "trialcall"  # Mistral's templates insist on nine characters.
TRIAL_TOOL = {
    "type": "function",
    "function": {
        "name": "look_up",
        "description": "Look a word up.",
        "parameters": {
            "type": "object",
            "properties": {"word": {"type": "string", "description": "The word."}},
            "required": ["word"],
        },
    },
}


class Opening(NamedTuple):
    prompt: str
    """What the model is given last before it answers."""
    header: str
    """The start of that, which every answer has: no reasoning tag, for one."""


@dataclass(frozen=True)
class Turns:
    opening: Opening | None = None
    opening_after_tool: Opening | None = None
    stop: re.Pattern[str] | None = None
    """Any token that ends an answer."""


class _Refused(Exception):
    """The template refused a trial, or left out its text."""


def shared_start(first: str, second: str) -> str:
    """In whole markers and words, so that `<think>` and `<tool_call>` share nothing."""
    pieces = _PIECE.findall(first)
    return "".join(pieces[: Prefix.similarity(pieces, _PIECE.findall(second))])


def learn_turns(fill: Fill, eos: str, has_generation_prompt: bool) -> Turns:
    """Some templates take only lists of parts, and some need a system message."""
    for as_parts, with_system in product((False, True), repeat=2):
        with suppress(_Refused):
            return _Trials(fill, as_parts, with_system).turns(eos, has_generation_prompt)
    return Turns()


def generation_prompt(fill: Fill, system: Message) -> str | None:
    """A system message can change it, by switching reasoning off."""
    messages = [system, {"role": "user", "content": _QUESTION}]
    asking, plain = fill(messages, True), fill(messages, False)
    if asking is None or plain is None:
        return None
    asking, plain = (text.rpartition(_QUESTION)[2] for text in (asking, plain))
    return asking.removeprefix(shared_start(asking, plain)).lstrip()


class _Trials:
    def __init__(self, fill: Fill, as_parts: bool, with_system: bool) -> None:
        def message(role: str, text: str) -> Message:
            return {"role": role, "content": [{"type": "text", "text": text}] if as_parts else text}

        self._fill = fill
        self._start = [message("user", _QUESTION)]
        if with_system:
            self._start.insert(0, message("system", "Be brief."))
        self._answer = message("assistant", _ANSWER)
        self._follow_up = message("user", _FOLLOW_UP)
        function = {"name": "look_up", "arguments": {"word": _ARGUMENT}}
        calls = [{"id": _CALL_ID, "type": "function", "function": function}]
        self._call = message("assistant", "") | {"tool_calls": calls}
        self._result = message("tool", _RESULT) | {"tool_call_id": _CALL_ID, "name": "look_up"}

    def turns(self, eos: str, has_generation_prompt: bool) -> Turns:
        answer, call, result = self._answer, self._call, self._result
        last = self._between([answer], _ANSWER)
        followed = self._between([answer, self._follow_up], _ANSWER, _FOLLOW_UP)
        stops = _answer_stops(last, followed, eos)
        opening = self._opening([], _QUESTION, has_generation_prompt)
        after_tool = opening
        with suppress(_Refused):
            last_call = self._between([call], _ARGUMENT)
            followed_call = self._between([call, result], _ARGUMENT, _RESULT)
            stops |= _call_stops(last_call, followed_call, stops, closes=bool(last.strip()))
            after_tool = self._opening([call, result], _RESULT, has_generation_prompt)
        pattern = "|".join(map(re.escape, sorted(stops | ({eos} - {""}), key=len, reverse=True)))
        return Turns(opening, after_tool, re.compile(pattern) if pattern else None)

    def _opening(self, before: list[Message], text: str, has_prompt: bool) -> Opening | None:
        """The opening after `before`, whose last message holds `text`."""
        asking = self._between(before, text, ask=True)
        answered = list(self._answered(before, text))
        if not has_prompt and answered[0].removeprefix(asking).strip():
            return None  # The answer has a header, and nothing says that the model is given it.
        start = len(shared_start(asking, self._between(before, text)))
        if not asking[start:].strip():  # The end of the last message asks, as `[/INST]` does.
            start = max((marker.start() for marker in _MARKER.finditer(asking)), default=0)
        header = min((shared_start(asking, each) for each in answered), key=len)[start:].strip()
        return Opening(asking[start:].lstrip(), header) if header else None

    def _answered(self, before: list[Message], text: str) -> Iterator[str]:
        """What follows `text` up to the answer, for every kind of answer that the template takes."""
        yield self._between([*before, self._answer, self._follow_up], text, _ANSWER)
        with suppress(_Refused):
            reasoned = self._answer | {"reasoning_content": _REASONING}
            yield self._between([*before, reasoned], text, _ANSWER)
        with suppress(_Refused):
            yield self._between([*before, self._call], text, _ARGUMENT)

    def _between(self, more: list[Message], first: str, last: str = "", ask: bool = False) -> str:
        """The template's text after one trial text, and up to another or to the end."""
        _, found, rest = (self._fill([*self._start, *more], ask) or "").rpartition(first)
        if not found or last not in rest:
            raise _Refused
        return rest.partition(last)[0] if last else rest


def _answer_stops(last: str, followed: str, eos: str) -> set[str]:
    """From what follows an answer at the end of a conversation, and before another question."""
    closing = shared_start(last, followed)
    if eos and eos in closing:
        return {eos}
    if markers := _MARKER.findall(closing):
        # Where `last` goes on, `closing` may reach into the header of a turn that it always opens.
        return {markers[0] if last.removeprefix(closing).strip() else markers[-1]}
    if closing.strip():
        return {closing.strip()}
    return _next_markers(closing, last, followed)


def _call_stops(last: str, followed: str, known: set[str], closes: bool) -> set[str]:
    """Likewise for a tool call. Unless a template `closes` its turns, the next header ends one."""
    closing = shared_start(last, followed)
    if any(stop in closing for stop in known):
        return set()
    if closes and not last.removeprefix(closing).strip():
        return set(_MARKER.findall(closing)[-1:])
    return _next_markers(closing, last, followed)


def _next_markers(closing: str, *texts: str) -> set[str]:
    markers = (_MARKER.match(text.removeprefix(closing).lstrip()) for text in texts)
    return {marker[0] for marker in markers if marker}
