"""`encode_chat`."""

from collections.abc import Mapping, Sequence
from typing import Any

from explorer.backends.bulk.placed import Placed
from explorer.core.tokenizer import Tokenizer
from explorer.errors import ExplorerError
from explorer.loading import Spec, load
from explorer.prompts.chat.fitting import fitted
from explorer.prompts.chat.formats import ChatFormat
from explorer.prompts.chat.labels import label
from explorer.prompts.chat.layout import lay_out
from explorer.prompts.chat.messages import Chat, checked_messages, checked_variables, is_answer
from explorer.prompts.chat.rendering import in_worker, try_render
from explorer.prompts.chat.sanitizing import unfenced
from explorer.prompts.chat_templates import Template
from explorer.prompts.prompt import TEMPLATE, Prompt

# With these `apply_chat_template` chooses what to return, and a `Prompt` has it all.
_RESULT_FORMS = ("tokenize", "return_dict", "return_tensors", "return_assistant_tokens_mask")


def encode_chat(
    tokenizer: Spec,
    messages: Sequence[Mapping[str, Any]],
    add_generation_prompt: bool = False,
    *,
    chat_template: Template = None,
    max_length: int | None = None,
    truncation: bool | str | None = False,
    padding: bool | str = False,
    sanitize_control_tokens: bool | None = None,
    **variables: Any,
) -> Prompt:
    """The ids of a conversation, each tied to its message or to the template, and the loss mask.

    The options are those of transformers' `apply_chat_template`. `chat_template` is Jinja, a
    `Path` to it, or a template's name. The template can read `variables`, such as `tools`. It
    writes its own BOS, so no frame is added.

    >>> messages = [{"role": "user", "content": "Hi"}]
    >>> encode_chat("bytes", messages, chat_template="[{{ messages[0].content }}]").slots
    ['template', 'message 1', 'message 1', 'template']
    """
    tokenizer, turns = load(tokenizer), checked_messages(messages)
    given = Chat(turns, _template_variables(variables, bool(add_generation_prompt)))
    has_tools = given.variables.get("tools") is not None
    form = ChatFormat.of(tokenizer, chat_template, has_tools, sanitize_control_tokens)
    chat = form.prepared(given)
    layout = lay_out(form.template, chat)
    placement = form.place(tokenizer, layout.text)
    labels = label(tokenizer, [given], [layout], Placed.of([placement]))
    authors = labels.authors.tolist()
    context, answer = _context_and_answer(tokenizer, form, chat, placement.ids)
    prompt = Prompt(
        tokenizer.vocabulary,
        placement.ids,
        [TEMPLATE if author < 0 else f"message {author + 1}" for author in authors],
        context_ids=context,
        answer_ids=answer,
        mask=labels.mask.tolist(),
        warnings=tuple(fault.detail for fault in labels.faults.get(0, ())),
        roles=[TEMPLATE if author < 0 else turns[author]["role"] for author in authors],
        text=unfenced(layout.text) if form.is_fenced(layout.text) else layout.text,
    )
    return fitted(prompt, tokenizer, max_length, truncation, padding)


def overhead(prompt: Prompt) -> int:
    """How many of the ids the template added."""
    return prompt.slots.count(TEMPLATE)


def _template_variables(variables: dict[str, Any], asks: bool) -> dict[str, Any]:
    if variables.pop("tokenizer_kwargs", None):
        raise ExplorerError(
            "tokenizer_kwargs is not taken. Use max_length, truncation and padding."
        )
    if asks and variables.get("continue_final_message"):
        raise ExplorerError(
            "add_generation_prompt starts a new message, and continue_final_message goes on with "
            "the last one. Give only one of them."
        )
    own = {name: value for name, value in variables.items() if name not in _RESULT_FORMS}
    return checked_variables(own) | {"add_generation_prompt": asks}


def _context_and_answer(
    tokenizer: Tokenizer, form: ChatFormat, chat: Chat, ids: list[int]
) -> tuple[list[int] | None, list[int] | None]:
    """The prompt that asks for the last message, and the rest. Neither, if it is not a prefix."""
    if not is_answer(chat.messages[-1]) or chat.variables["add_generation_prompt"]:
        return ids, None
    asking = chat.variables | {"add_generation_prompt": True, "continue_final_message": False}
    text = in_worker(try_render, form.template, chat.messages[:-1], asking)
    asked = form.place(tokenizer, text or "").ids
    return (asked, ids[len(asked) :]) if asked and ids[: len(asked)] == asked else (None, None)
