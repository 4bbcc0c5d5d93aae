"""A conversation as plain data, and the texts in it."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from inspect import isfunction, ismethod
from typing import Any, Literal, NamedTuple

from explorer import limits
from explorer.errors import ExplorerError, explained
from explorer.support.text import clean

Message = dict[str, Any]
Kind = Literal["content", "reasoning", "call", "other"]
"""`call` is the name of a tool that is called."""

_SHAPE = 'Give a list such as [{"role": "user", "content": "Hello"}].'
_ASSISTANT = ("assistant", "model")
_REASONING = ("reasoning_content", "thinking", "reasoning")
# Templates compare these or check their length, so they are not texts that could be marked.
_STEERING = ("role", "type", "id", "tool_call_id")
_THINK, _END_THINK = "<think>", "</think>"


class Chat(NamedTuple):
    messages: list[Message]
    variables: dict[str, Any]
    """What else the template reads, such as `tools`."""


class Text(NamedTuple):
    """A string of a message. Its `core` lacks the whitespace and tags that templates rewrite."""

    message: int
    path: tuple[str | int, ...]
    kind: Kind
    before: str
    core: str
    after: str


def is_answer(message: Message) -> bool:
    return message["role"].lower() in _ASSISTANT


def checked_messages(messages: Any) -> list[Message]:
    """Plain data, without the fields that are None, as transformers passes it on."""
    if _are_plain(messages):
        return list(map(dict, messages))
    turns = _plain(messages, "The conversation")
    if not isinstance(turns, list) or not turns:
        raise ExplorerError(f"The conversation must be a list of at least one message. {_SHAPE}")
    for number, turn in enumerate(turns, 1):
        if not isinstance(turn, dict) or not isinstance(turn.get("role"), str):
            raise ExplorerError(f"Message {number} has no role. {_SHAPE}")
    return [{key: value for key, value in turn.items() if value is not None} for turn in turns]


def _are_plain(messages: Any) -> bool:
    """Most are a role and a sound text each, which a trip through JSON would only slow."""
    if type(messages) is not list or not messages:
        return False
    texts: list[Any] = []
    for message in messages:
        if type(message) is not dict or len(message) != 2:
            return False
        texts += message.get("role"), message.get("content")
    if set(map(type, texts)) != {str}:
        return False
    whole = "".join(texts)
    # JSON takes at most six characters for one, and fewer than 50 around a message.
    return 6 * len(whole) + 50 * len(messages) < limits.CHAT_CHARACTERS and clean(whole) is whole


def checked_variables(variables: Mapping[str, Any]) -> dict[str, Any]:
    """Plain data, with the Python functions among `tools` as JSON schemas."""
    if isinstance(tools := variables.get("tools"), list | tuple):
        variables = {**variables, "tools": list(map(_schema, tools))}
    return _plain(variables, "The template's variables") if variables else {}


def texts_of(messages: list[Message]) -> list[Text]:
    """In the order in which templates write them: reasoning, content, and then the rest."""
    texts: list[Text] = []
    for index, message in enumerate(messages):
        if len(message) == 2 and isinstance(content := message.get("content"), str):
            texts += _split(index, ("content",), "content", content)  # As most messages are.
            continue
        for field in _fields(message):
            for path, value in _strings(message[field], (field,)):
                texts += _split(index, path, _kind(path), value)
    return texts


def _fields(message: Message) -> list[str]:
    fields = [field for field in message if field not in _STEERING]
    return sorted(fields, key=lambda field: (field not in _REASONING, field != "content"))


def _strings(value: Any, path: tuple[Any, ...]) -> Iterator[tuple[tuple[Any, ...], str]]:
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, list):
        for place, item in enumerate(value):
            yield from _strings(item, (*path, place))
    elif isinstance(value, dict):
        for key, item in value.items():
            if key not in _STEERING or "arguments" in path:
                yield from _strings(item, (*path, key))


def _split(message: int, path: tuple[Any, ...], kind: Kind, value: str) -> Iterator[Text]:
    """Reasoning that is written into the content is a text of its own."""
    if kind == "content" and _END_THINK in value:
        thought, _, answer = value.rpartition(_END_THINK)
        if core := thought.strip().removeprefix(_THINK).strip():
            before, _, after = thought.rpartition(core)
            yield Text(message, path, "reasoning", before, core, after + _END_THINK)
            value = answer
        core = answer.strip()
    else:
        core = value.strip()
    if core:
        end = len(value.rstrip())
        yield Text(message, path, kind, value[: end - len(core)], core, value[end:])


def _kind(path: tuple[Any, ...]) -> Kind:
    if path[-1] in _REASONING and "arguments" not in path:
        return "reasoning"
    if path[0] == "content" and path[-1] in ("content", "text"):
        return "content"
    is_call = path[0] in ("tool_calls", "function_call") and "arguments" not in path
    return "call" if is_call and path[-1] == "name" else "other"


def _schema(tool: Any) -> Any:
    if not isfunction(tool) and not ismethod(tool):
        return tool
    from transformers.utils.chat_template_utils import get_json_schema

    problem = f"The function {tool.__name__} cannot be a tool"
    with explained(problem, "Give it type hints, and a docstring with an Args: section."):
        return get_json_schema(tool)


def _plain(value: Any, what: str) -> Any:
    with explained(f"{what} could not be written as JSON", "Use texts, numbers, lists and dicts."):
        written = clean(_write_json(value))
    limits.check(len(written), limits.CHAT_CHARACTERS, what, "characters", "Shorten it.")
    return json.loads(written)


def _as_json(item: Any) -> Any:
    if hasattr(item, "model_dump"):  # The messages of OpenAI's client.
        return item.model_dump()
    if hasattr(item, "tolist"):  # A data frame holds its lists as arrays.
        return item.tolist()
    return dict(item) if isinstance(item, Mapping) else asdict(item)


_write_json = json.JSONEncoder(ensure_ascii=False, default=_as_json).encode
