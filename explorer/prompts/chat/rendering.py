"""Filling in a chat template. It is a stranger's program, so it runs in a stoppable process."""

import os
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, NamedTuple, TypeVar

from explorer import limits
from explorer.errors import ExplorerError
from explorer.prompts.chat.messages import Message
from explorer.support.text import clean
from explorer.support.worker import Worker

T = TypeVar("T")

_REMEDY = "Check the template for loops that run too long or write too much."


class Rendered(NamedTuple):
    text: str
    generated: list[tuple[int, int]]
    """The spans of the template's `{% generation %}` blocks."""


class InvalidTemplateError(ExplorerError):
    """No conversation could fill it in."""


def in_worker(function: Callable[..., T], *arguments: Any) -> T:
    """The way to call anything that calls `render`."""
    return _worker(os.getpid()).call(function, *arguments, seconds=limits.TEMPLATE_SECONDS)


@cache
def _worker(process: int) -> Worker:
    """It lasts, so only the first call waits for transformers. A forked process gets its own."""
    return Worker(
        "The chat template",
        _REMEDY,
        limits.TEMPLATE_MEMORY_BYTES,
        preload="transformers.utils.chat_template_utils",
    )


def render(template: str, messages: list[Message], variables: Mapping[str, Any]) -> Rendered:
    """The text that `apply_chat_template(messages, tokenize=False, **variables)` gives."""
    from jinja2 import TemplateSyntaxError
    from transformers.utils.chat_template_utils import render_jinja_template

    try:
        [text], generated = render_jinja_template(
            [messages],
            chat_template=template,
            return_assistant_tokens_mask="endgeneration" in template,
            **variables,
        )
    except TemplateSyntaxError as error:
        raise InvalidTemplateError(
            f"Line {error.lineno} of the chat template is not valid Jinja ({error.message}). "
            "Correct that line."
        ) from error
    except MemoryError as error:
        allowed = limits.TEMPLATE_MEMORY_BYTES // limits.MB
        raise ExplorerError(
            f"The chat template was stopped at {allowed:,} MB of memory. {_REMEDY}"
        ) from error
    except Exception as error:
        raise ExplorerError(
            f"The chat template refused this conversation ({clean(str(error))[:300]}). "
            "Change the messages or the template."
        ) from error
    limits.check(len(text), limits.CHAT_CHARACTERS, "The template's output", "characters", _REMEDY)
    return Rendered(clean(text), generated[0] if generated else [])


def try_render(template: str, messages: list[Message], variables: Mapping[str, Any]) -> str | None:
    """The text, or None if the template refuses."""
    try:
        return render(template, messages, variables).text
    except ExplorerError:
        return None
