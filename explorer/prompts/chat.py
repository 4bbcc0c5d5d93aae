"""A conversation as the ids that a chat model is given."""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from typing import Any

import numpy as np

from explorer import limits
from explorer.core.tokenization import Tokenization
from explorer.errors import ExplorerError, explained
from explorer.loading import Spec, load
from explorer.prompts.chat_authors import stretches
from explorer.prompts.chat_rendering import Message, render
from explorer.prompts.chat_templates import choose_template, token_variables
from explorer.prompts.prompt import TEMPLATE, Prompt
from explorer.support.text import Ints, clean

_SHAPE = 'Give a list such as [{"role": "user", "content": "Hello"}].'


def encode_chat(
    tokenizer: Spec,
    messages: Sequence[Mapping[str, Any]],
    add_generation_prompt: bool = False,
    *,
    chat_template: str | None = None,
    **variables: Any,
) -> Prompt:
    """The ids of a conversation, each tied to its message or to the template.

    `chat_template` is Jinja, or the name of one of the tokenizer's own. The template can read
    `variables`, such as `tools`. It writes its own BOS, so no frame is added.

    >>> messages = [{"role": "user", "content": "Hi"}]
    >>> encode_chat("bytes", messages, chat_template="[{{ messages[0].content }}]").slots
    ['template', 'message 1', 'message 1', 'template']
    """
    tokenizer, turns = load(tokenizer), checked_messages(messages)
    template = choose_template(tokenizer, chat_template, variables.get("tools") is not None)
    variables = token_variables(tokenizer) | _plain(variables, "The template's variables")
    variables["add_generation_prompt"] = bool(add_generation_prompt)
    text, generated = render(template, turns, variables)
    cut = tokenizer.tokenize(text)

    def fill(others: list[Message], **changed: bool) -> str | None:
        with suppress(ExplorerError):
            return render(template, others, variables | changed).text
        return None

    found = stretches(text, turns, fill)
    authors = _owners(cut, found).tolist()
    roles = [TEMPLATE if author < 0 else turns[author]["role"] for author in authors]
    mask = [role == "assistant" for role in roles]
    if generated:
        mask = (_owners(cut, [(0, start, end) for start, end in generated]) == 0).tolist()

    context: list[int] | None = cut.ids
    answer = None
    if turns[-1]["role"] == "assistant" and not add_generation_prompt:
        asking = fill(turns[:-1], add_generation_prompt=True, continue_final_message=False)
        asked = tokenizer.encode(asking or "")
        splits = asked and cut.ids[: len(asked)] == asked
        context, answer = (asked, cut.ids[len(asked) :]) if splits else (None, None)

    return Prompt(
        tokenizer.vocabulary,
        cut.ids,
        [TEMPLATE if author < 0 else f"message {author + 1}" for author in authors],
        context_ids=context,
        answer_ids=answer,
        mask=mask,
        warnings=tuple(_warnings(cut, turns, authors, {each.message for each in found})),
        roles=roles,
        text=text,
    )


def overhead(prompt: Prompt) -> int:
    """How many of the ids the template added."""
    return prompt.slots.count(TEMPLATE)


def checked_messages(messages: Any) -> list[Message]:
    """Plain data, without the fields that are None, as transformers passes it on."""
    turns = _plain(messages, "The conversation")
    if not isinstance(turns, list) or not turns:
        raise ExplorerError(f"The conversation must be a list of at least one message. {_SHAPE}")
    for number, turn in enumerate(turns, 1):
        if not isinstance(turn, dict) or not isinstance(turn.get("role"), str):
            raise ExplorerError(f"Message {number} has no role. {_SHAPE}")
    return [{key: value for key, value in turn.items() if value is not None} for turn in turns]


def _plain(value: Any, what: str) -> Any:
    def fields(item: Any) -> dict[str, Any]:
        if hasattr(item, "model_dump"):  # The messages of OpenAI's client.
            return item.model_dump()
        return dict(item) if isinstance(item, Mapping) else asdict(item)

    with explained(f"{what} could not be written as JSON", "Use texts, numbers, lists and dicts."):
        written = clean(json.dumps(value, ensure_ascii=False, default=fields))
    limits.check(len(written), limits.CHAT_CHARACTERS, what, "characters", "Shorten it.")
    return json.loads(written)


def _owners(cut: Tokenization, spans: Iterable[tuple[int, int, int]]) -> Ints:
    """For each token, the owner of a span that it reaches into, or -1."""
    owners = np.full(len(cut), -1)
    ends = np.maximum(cut.ends, cut.starts + 1)  # A lone word mark goes with what follows it.
    for owner, start, end in spans:
        if end > start:
            owners[ends.searchsorted(start, "right") : cut.starts.searchsorted(end)] = owner
    return owners


def _warnings(
    cut: Tokenization, turns: list[Message], authors: list[int], found: set[int]
) -> Iterable[str]:
    missing = [
        str(index + 1)
        for index, turn in enumerate(turns)
        if index not in found and str(turn.get("content") or "").strip()
    ]
    if missing:
        yield f"The template leaves out or rewrites the text of message {', '.join(missing)}."
    special = {(authors[i], cut.pieces[i]) for i in np.flatnonzero(cut.is_kind("special")).tolist()}
    written = list(map(str, turns))
    typed = sorted({piece for author, piece in special if author >= 0 and piece in written[author]})
    if typed:
        yield (
            f"A message holds {' '.join(typed)}, which the model cannot tell from "
            "the template's own special tokens."
        )
    if len(cut) > 1 and cut.ids[0] == cut.ids[1] and cut.kinds[0] == "special":
        yield f"The prompt starts with {cut.pieces[0]} twice."
    if lost := int(cut.lost.sum()):
        yield f"Characters that are unknown to {cut.name}, or dropped by it: {lost:,}."
