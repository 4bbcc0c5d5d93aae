"""What is wrong with a conversation in a template."""

import json
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from explorer.prompts.chat.answers import Answer
from explorer.prompts.chat.authors import Span
from explorer.prompts.chat.messages import Message, Text, is_answer
from explorer.support.wording import listed

_DETAILS = {
    "message left out": "The template leaves out or rewrites the text of message {}.",
    "tool call left out": "The template leaves out a tool call of message {}.",
    "arguments quoted": (
        "The tool arguments of message {} are a string, which the template quotes again. "
        "Give them as an object."
    ),
    "unknown role": (
        "The role of message {} is not system, user, assistant or tool, in lower case. "
        "Check its spelling."
    ),
    "empty answer": "The answer in message {} is empty.",
    "mask uncertain": (
        "No generation prompt comes before message {}, so the mask cannot be known. "
        "It starts at the message's text."
    ),
    "answer not ended": (
        "No token is known to end the answer in message {}, so the mask ends with its text, "
        "and a model may not learn to stop."
    ),
}
_ROLES = {"system", "developer", "user", "assistant", "model", "tool", "ipython", "function"}
_IF_MISSING = {"content": "message left out", "call": "tool call left out"}


class Fault(NamedTuple):
    cause: str
    detail: str


def of_messages(
    output: str, messages: list[Message], texts: list[Text], spans: list[Span], is_open: bool
) -> list[Fault]:
    """`is_open` says that the model is to continue the last message."""
    written = {span.text for span in spans}
    found: dict[str, list[int]] = defaultdict(list)
    said = {len(messages) - 1} if is_open else set()
    for number, text in enumerate(texts):
        if cause := _IF_MISSING.get(text.kind):
            said.add(text.message)
            if number not in written:
                found[cause].append(text.message)
        elif _is_requoted(text, output):
            found["arguments quoted"].append(text.message)
    if odd := [index for index, message in enumerate(messages) if message["role"] not in _ROLES]:
        found["unknown role"] = odd
    if len(said) < len(messages):
        found["empty answer"] = [
            i for i, m in enumerate(messages) if i not in said and is_answer(m)
        ]
    return _faults(found) if found else []


def of_answers(answers: list[Answer], open_message: int | None) -> list[Fault]:
    if all(answer.opened and answer.ended for answer in answers):
        return []
    unended = [a.message for a in answers if not a.ended and a.message != open_message]
    unopened = [answer.message for answer in answers if not answer.opened]
    return _faults({"mask uncertain": unopened, "answer not ended": unended})


def drops_reasoning(texts: list[Text], spans: list[Span]) -> bool:
    """It is no fault: reasoning models are not shown what they thought in earlier turns."""
    reasoned = {text.message for text in texts if text.kind == "reasoning"}
    return bool(
        reasoned and reasoned - {s.message for s in spans if texts[s.text].kind == "reasoning"}
    )


def _is_requoted(text: Text, output: str) -> bool:
    is_json = text.path[-1] == "arguments" and text.core.startswith("{")
    return (
        is_json and json.dumps(text.before + text.core + text.after, ensure_ascii=False) in output
    )


def _faults(messages: dict[str, list[int]]) -> list[Fault]:
    return [
        Fault(cause, _DETAILS[cause].format(_numbered(indexes)))
        for cause, indexes in messages.items()
        if indexes
    ]


def _numbered(indexes: Iterable[int]) -> str:
    return listed([str(index + 1) for index in dict.fromkeys(indexes)])
