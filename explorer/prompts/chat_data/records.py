"""A data set's record as a conversation: OpenAI's messages, ShareGPT, or prompt and completion."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from explorer.errors import ExplorerError, explained
from explorer.prompts.chat.messages import Chat, Message, checked_messages, checked_variables
from explorer.support.wording import listed

_LISTS = ("messages", "conversations", "conversation")
_RESERVED = ("messages", "tokenizer", "chat_template", "max_length", "truncation", "padding")
_SHAREGPT_ROLES = {
    "human": "user",
    "gpt": "assistant",
    "chatgpt": "assistant",
    "bing": "assistant",
    "bard": "assistant",
    "observation": "tool",
    "function_response": "tool",
}


def to_chat(record: Mapping[Any, Any], chosen: Sequence[str] = ()) -> Chat:
    """Field names count in any case, and a cell may hold its list as JSON.

    >>> to_chat({"conversations": [{"from": "human", "value": "Hi"}]}).messages
    [{'role': 'user', 'content': 'Hi'}]
    """
    named = _named(record)
    fields = {name: value for name, value in named.items() if _is_given(value)}
    if chosen:
        turns = _chosen_turns(named, [name.strip().lower() for name in chosen])
    elif name := next((name for name in _LISTS if name in fields), None):
        turns = _turns(_parsed(fields[name], name))
    elif "prompt" in named and "completion" in named:
        turns = _side(fields.get("prompt"), "user") + _side(fields.get("completion"), "assistant")
    elif "role" in fields:
        raise ExplorerError("This is one message. Put each conversation's messages in one list.")
    else:
        raise ExplorerError(
            "A row needs the field messages, conversations, or prompt and completion. "
            f"This one has {listed(list(fields)) or 'nothing'}. "
            "Rename them, or name the fields to read."
        )
    messages = checked_messages(turns)
    if isinstance(fields.get("system"), str) and messages[0]["role"] != "system":
        messages.insert(0, {"role": "system", "content": fields["system"]})
    return Chat(messages, checked_variables(_variables(fields)))


def _chosen_turns(named: dict[str, Any], names: list[str]) -> Any:
    """One field holds the messages. Of several, the last is the answer."""
    if lacking := [name for name in names if name not in named]:
        raise ExplorerError(f"There is no field {lacking[0]}. This row has {listed(list(named))}.")
    *asked, last = names
    answer = named[last] if _is_given(named[last]) else None
    if not asked:
        return _turns(_parsed(answer, last))
    # `system` is a message of its own, whether it is chosen or not.
    parts = [named[name] for name in asked if name != "system" and _is_given(named[name])]
    if all(isinstance(part, str | int | float) for part in parts):
        parts = ["\n".join(map(str, parts))]
    return [turn for part in parts for turn in _side(part, "user")] + _side(answer, "assistant")


def _named(record: Mapping[Any, Any]) -> dict[str, Any]:
    named = {str(key).strip().lower(): value for key, value in record.items()}
    if len(named) < len(record):
        raise ExplorerError("Two fields have the same name apart from its case. Rename one.")
    return named


def _is_given(value: Any) -> bool:
    """A table fills in what a row lacks with None, NaN or an empty cell."""
    if isinstance(value, str):
        return bool(value)
    return value is not None and not (isinstance(value, float) and value != value)


def _parsed(value: Any, name: str) -> Any:
    if not isinstance(value, str):
        return value.tolist() if hasattr(value, "tolist") else value
    with explained(f"The field {name} is not JSON", "Write it as JSON, with double quotes."):
        return json.loads(value)


def _side(value: Any, role: str) -> list[Any]:
    """A prompt or a completion is one text, or messages of its own."""
    if value is None or isinstance(value, str | int | float):
        return [{"role": role, "content": "" if value is None else str(value)}]
    turns = _turns(_parsed(value, role))
    return turns if isinstance(turns, list) else [turns]


def _turns(value: Any) -> Any:
    if not isinstance(value, list | tuple):
        return value
    return [
        _message(turn) if isinstance(turn, dict) and turn.get("role") is None else turn
        for turn in value
    ]


def _message(turn: Mapping[Any, Any]) -> Message:
    fields = _named(turn)
    if not isinstance(speaker := fields.pop("from", None), str):
        return fields
    speaker, content = speaker.strip().lower(), fields.pop("value", None)
    if speaker != "function_call":
        return fields | {"role": _SHAREGPT_ROLES.get(speaker, speaker), "content": content}
    called = _parsed(content, "value of a function_call")
    functions = called if isinstance(called, list) else [called]
    calls = [{"type": "function", "function": function} for function in functions]
    return fields | {"role": "assistant", "content": "", "tool_calls": calls}


def _variables(fields: dict[str, Any]) -> dict[str, Any]:
    if "tools" not in fields and "chat_template_kwargs" not in fields:
        return {}
    stated = _parsed(fields.get("chat_template_kwargs", {}), "chat_template_kwargs")
    if not isinstance(stated, Mapping):
        raise ExplorerError("chat_template_kwargs must be an object, of the template's variables.")
    variables = {name: value for name, value in stated.items() if value is not None}
    if taken := [name for name in _RESERVED if name in variables]:
        raise ExplorerError(f"chat_template_kwargs cannot set {taken[0]}. Take it out.")
    if "tools" in fields and (tools := _parsed(fields["tools"], "tools")):
        variables["tools"] = tools
    return variables
