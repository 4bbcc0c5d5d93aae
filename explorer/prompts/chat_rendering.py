"""Filling in a chat template. It is a stranger's program, so it runs in a stoppable process."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from explorer import limits
from explorer.errors import ExplorerError
from explorer.support.text import clean
from explorer.support.worker import Worker

Message = dict[str, Any]

_REMEDY = "Check the template for loops that run too long or write too much."
# It lasts as long as the program, so only the first call waits for transformers.
_WORKER = Worker(
    "The chat template",
    _REMEDY,
    limits.TEMPLATE_MEMORY_BYTES,
    preload="transformers.utils.chat_template_utils",
)


class Rendered(NamedTuple):
    text: str
    generated: list[tuple[int, int]]
    """The spans of the template's `{% generation %}` blocks."""


def render(template: str, messages: list[Message], variables: Mapping[str, Any]) -> Rendered:
    """The text that `apply_chat_template(messages, tokenize=False, **variables)` gives."""
    return _WORKER.call(_render, template, messages, variables, seconds=limits.TEMPLATE_SECONDS)


def _render(template: str, messages: list[Message], variables: Mapping[str, Any]) -> Rendered:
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
        raise ExplorerError(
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
