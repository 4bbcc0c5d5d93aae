"""Truncating and padding a prompt by transformers' rules."""

from dataclasses import replace
from numbers import Integral
from typing import Any

from explorer import limits
from explorer.core.tokenizer import Tokenizer
from explorer.errors import ExplorerError
from explorer.prompts.prompt import PADDING, Prompt

_TRUNCATES = {True: True, "longest_first": True, "only_first": True}
_TRUNCATES |= {False: False, "do_not_truncate": False}
_PADS = {"max_length": True, False: False, True: False, "longest": False, "do_not_pad": False}
_NO_LIMIT = 10**20  # transformers states a greater `model_max_length` where there is none.


def fitted(
    prompt: Prompt, tokenizer: Tokenizer, max_length: Any, truncation: Any, padding: Any
) -> Prompt:
    """`max_length` alone cuts nothing, so the prompt is then only marked as too long."""
    if truncation is None:
        truncation = max_length is not None and padding is False
    truncates, pads = (
        _choice("truncation", truncation, _TRUNCATES),
        _choice("padding", padding, _PADS),
    )
    config = tokenizer.origin.config
    if max_length is None:
        stated = config.get("model_max_length")
        if not (truncates or pads) or not isinstance(stated, int) or stated > _NO_LIMIT:
            return prompt
        max_length = stated
    if not isinstance(max_length, Integral) or isinstance(max_length, bool) or max_length < 1:
        raise ExplorerError(f"max_length cannot be {max_length!r}. Give a whole number from 1.")
    length = int(max_length)
    if len(prompt) > length:
        if truncates:
            return _truncated(prompt, length, config.get("truncation_side") == "left")
        note = f"The prompt has {len(prompt):,} tokens, and a context of {length:,} would cut it."
        return replace(prompt, max_length=length, warnings=(*prompt.warnings, note))
    return _padded(prompt, tokenizer, length) if pads else prompt


def _choice(name: str, value: Any, known: dict[Any, bool]) -> bool:
    if not isinstance(value, bool | str) or value not in known:
        raise ExplorerError(
            f"{name} cannot be {value!r}. Use one of: {', '.join(map(repr, known))}."
        )
    return known[value]


def _truncated(prompt: Prompt, length: int, from_left: bool) -> Prompt:
    cut = len(prompt) - length
    kept = slice(cut, None) if from_left else slice(length)
    ids, mask = prompt.input_ids[kept], (prompt.mask or [])[kept]
    note = f"Truncation took {cut:,} of {len(prompt):,} tokens"
    if lost := sum(prompt.mask or []) - sum(mask):
        note += f", {lost:,} of them in the mask" if any(mask) else ", and all of the mask"
    given = max(0, len(prompt.context_ids or ()) - (cut if from_left else 0))
    return replace(
        prompt,
        input_ids=ids,
        slots=prompt.slots[kept],
        roles=(prompt.roles or [])[kept],
        mask=mask,
        context_ids=None if prompt.context_ids is None else ids[:given],
        answer_ids=None if prompt.answer_ids is None else ids[given:],
        warnings=(*prompt.warnings, note + "."),
    )


def _padded(prompt: Prompt, tokenizer: Tokenizer, length: int) -> Prompt:
    if tokenizer.pad_id is None:
        raise ExplorerError(f"{tokenizer.name} has no pad token. Leave out padding.")
    limits.check(length, limits.PADDED_TOKENS, "The padded prompt", "tokens", "Lower max_length.")
    on_left, count = tokenizer.origin.config.get("padding_side") == "left", length - len(prompt)

    def pad(column: list[Any] | None, value: Any) -> list[Any]:
        return [value] * count + (column or []) if on_left else (column or []) + [value] * count

    ids = pad(prompt.input_ids, tokenizer.pad_id)
    given = len(prompt.context_ids or ()) + (count if on_left or prompt.answer_ids is None else 0)
    return replace(
        prompt,
        input_ids=ids,
        slots=pad(prompt.slots, PADDING),
        roles=pad(prompt.roles, PADDING),
        mask=pad(prompt.mask, False),
        context_ids=None if prompt.context_ids is None else ids[:given],
        answer_ids=None if prompt.answer_ids is None else ids[given:],
    )
