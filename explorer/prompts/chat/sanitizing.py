"""transformers' `sanitize_control_tokens`: a control token's name in a message stays text.

Such names are fenced with private-use characters before the template sees them. Each fence then
cuts the output into parts that are encoded apart.
"""

import re
from collections.abc import Iterator
from typing import Any

from explorer.backends.bulk.placed import place
from explorer.backends.common.added_tokens import split_at_names
from explorer.core.placement import Placement, from_spans, joined
from explorer.core.tokenizer import Tokenizer
from explorer.errors import ExplorerError
from explorer.prompts.chat.messages import Chat

_OPEN, _CLOSE = "\U000f0000", "\U000f0001"
_FENCE = re.compile(f"[{_OPEN}{_CLOSE}]")
_PART = re.compile(f"[^{_OPEN}{_CLOSE}]+")
_COMMENT = re.compile(r"\{#.*?#\}", re.S)


def control_tokens(tokenizer: Tokenizer, template: str) -> frozenset[str]:
    """The special tokens, and the added tokens that the configuration or the template names."""
    stated = tokenizer.origin.config.get("chat_control_tokens")
    named = stated if isinstance(stated, list) else _COMMENT.sub("", template)
    return frozenset(
        token.piece
        for token in tokenizer.added_tokens
        if token.special or (token.piece in named and not token.piece.isspace())
    )


def fenced(chat: Chat, names: frozenset[str]) -> Chat:
    def fence(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: fence(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(fence, value))
        if not isinstance(value, str):
            return value
        parts = split_at_names(unfenced(value), names)
        return "".join(f"{_OPEN}{part}{_CLOSE}" if is_name else part for _, part, is_name in parts)

    return Chat(*map(fence, chat))


def unfenced(text: str) -> str:
    return _FENCE.sub("", text)


def has_fences(text: str) -> bool:
    return _OPEN in text or _CLOSE in text


def place_fenced(tokenizer: Tokenizer, text: str) -> Placement:
    """The spans count the fences, as those of the layout do."""
    return joined(_parts(tokenizer, text))


def _parts(tokenizer: Tokenizer, text: str) -> Iterator[Placement]:
    """A template that splits a text can leave a fence alone, so a name must lie between two."""
    names = {f"{_OPEN}{token.piece}{_CLOSE}" for token in tokenizer.added_tokens}
    line_end = tokenizer.encode("\n")
    for match in _PART.finditer(text):
        start, end = match.span()
        if not start:
            yield place(tokenizer, match[0])
        elif text[start - 1 : end + 1] in names:
            ids = _spelt_out(tokenizer, match[0], line_end)
            yield from_spans(ids, [(start, end)] * len(ids))
        else:
            yield _in_the_middle(tokenizer, match[0], line_end).moved(start)


def _in_the_middle(tokenizer: Tokenizer, part: str, line_end: list[int]) -> Placement:
    """After a line end, a part does not get the space that SentencePiece puts before a text."""
    ids, starts, ends, lost = place(tokenizer, "\n" + part)
    if ids[: (skip := len(line_end))] != line_end:
        return place(tokenizer, part)
    return Placement(ids[skip:], starts[skip:], ends[skip:], lost[lost > 0]).moved(-1)


def _spelt_out(tokenizer: Tokenizer, name: str, line_end: list[int]) -> list[int]:
    ids = tokenizer.spell_out("\n" + name)
    ids = ids[len(line_end) :] if ids[: len(line_end)] == line_end else tokenizer.spell_out(name)
    if any(token.piece == name for token in tokenizer.vocabulary.lookup(ids)):
        raise ExplorerError(
            f"{tokenizer.name} makes the token {name} from plain text too, so it cannot be "
            "sanitized. Take it out of the message."
        )
    return ids
