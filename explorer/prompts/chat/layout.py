"""A filled-in template with its messages, its answers and its faults. It is made in the worker."""

import json
import time
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, NamedTuple

from explorer.errors import ExplorerError
from explorer.prompts.chat import faults
from explorer.prompts.chat.answers import find_answers
from explorer.prompts.chat.authors import message_spans
from explorer.prompts.chat.faults import Fault
from explorer.prompts.chat.messages import Chat, Message, texts_of
from explorer.prompts.chat.rendering import InvalidTemplateError, in_worker, render, try_render
from explorer.prompts.chat.turns import TRIAL_TOOL, Fill, Turns, generation_prompt, learn_turns
from explorer.support.worker import StoppedError

# A call to the worker returns what it has after this much, well within the template's limits.
_SECONDS_A_CALL = 0.25
_CHARACTERS_A_CALL = 4_000_000


class Layout(NamedTuple):
    """In tuples, which the garbage collector need not visit: a batch keeps thousands of these."""

    text: str
    messages: tuple[int, ...]
    """The owner, start and end of each text of a message, one after another."""
    answers: tuple[int, ...]
    """Likewise for what the assistant must generate."""
    faults: tuple[Fault, ...]
    drops_reasoning: bool


def lay_out(template: str, chat: Chat) -> Layout:
    return in_worker(_lay_out, template, chat)


def lay_out_all(chats: list[tuple[str, Chat]]) -> Iterator[Layout | ExplorerError]:
    """Each conversation in its template, or the error that it alone has met."""
    done, at_once = 0, len(chats)
    while done < len(chats):
        try:
            results = in_worker(_lay_out_some, chats[done : done + at_once])
            at_once = max(at_once, 2 * len(results))
        except StoppedError as error:
            results, at_once = [error] if at_once == 1 else [], 1
        for result in results:
            if isinstance(result, InvalidTemplateError):
                raise result
            yield result
        done += len(results)


def _lay_out_some(chats: list[tuple[str, Chat]]) -> list[Layout | ExplorerError]:
    results: list[Layout | ExplorerError] = []
    deadline, room = time.monotonic() + _SECONDS_A_CALL, _CHARACTERS_A_CALL
    for template, chat in chats:
        try:
            results.append(layout := _lay_out(template, chat))
            room -= len(layout.text)
        except ExplorerError as error:
            results.append(error)
        if room < 0 or time.monotonic() > deadline:
            break
    return results


def _lay_out(template: str, chat: Chat) -> Layout:
    messages, variables = chat
    output, generated = render(template, messages, variables)
    texts = texts_of(messages)
    spans = message_spans(output, template, chat, texts)
    is_open = bool(variables.get("continue_final_message"))
    found = faults.of_messages(output, messages, texts, spans, is_open)
    if generated:
        unlearnt = [span.start for span in spans if not _is_learnt(messages[span.message])]
        stretches = [(0, a, b) for a, b in generated if not any(a <= at < b for at in unlearnt)]
    else:
        each = list(find_answers(output, messages, spans, _turns(template, chat)))
        stretches = [answer[:3] for answer in each if _is_learnt(messages[answer.message])]
        found += faults.of_answers(each, len(messages) - 1 if is_open else None)
    answers = [number for stretch in stretches for number in stretch]
    owned = [number for span in spans for number in span[:3]]
    return Layout(output, (*owned,), (*answers,), (*found,), faults.drops_reasoning(texts, spans))


def _is_learnt(message: Message) -> bool:
    """In OpenAI's data, an answer with a weight of 0 is only context."""
    return message.get("weight") != 0


def _turns(template: str, chat: Chat) -> Turns:
    variables = dict(chat.variables)
    variables.pop("continue_final_message", None)
    if variables.get("tools"):  # So that all conversations with tools share one set of trials.
        variables["tools"] = [TRIAL_TOOL]
    first = chat.messages[0]
    system = first.get("content") if first["role"] == "system" else None
    return _learnt(template, json.dumps(variables), system if isinstance(system, str) else None)


@lru_cache(256)
def _learnt(template: str, written_variables: str, system: str | None) -> Turns:
    variables = json.loads(written_variables)
    fill: Fill = partial(_fill, template, variables)
    if system is None:
        eos = str(variables.get("eos_token") or "")
        return learn_turns(fill, eos, "add_generation_prompt" in template)
    turns = _learnt(template, written_variables, None)
    if not turns.opening or "think" not in template:  # Only reasoning is switched in this way.
        return turns
    prompt = generation_prompt(fill, {"role": "system", "content": system}) or ""
    if not prompt.startswith(turns.opening.header):
        return turns
    opening = turns.opening._replace(prompt=prompt)
    alike = turns.opening_after_tool == turns.opening
    after_tool = opening if alike else turns.opening_after_tool
    return replace(turns, opening=opening, opening_after_tool=after_tool)


def _fill(
    template: str, variables: Mapping[str, Any], messages: list[Any], ask: bool
) -> str | None:
    return try_render(template, messages, {**variables, "add_generation_prompt": ask})
