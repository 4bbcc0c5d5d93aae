"""A conversation in each tokenizer's chat template, or in one of the user's."""

import json
from collections.abc import Sequence
from pprint import pformat
from typing import Any

import streamlit as st

from explorer.core.tokenizer import Tokenizer
from explorer.errors import ExplorerError
from explorer.prompts.chat import encode_chat
from explorer.prompts.chat_templates import EXAMPLES, own_templates
from explorer.prompts.prompt import Prompt
from explorer.support.worker import StoppedError
from explorer.ui.choosing import choose_tokenizer
from explorer.ui.compare.text import compare_button
from explorer.ui.messages import caption, notice, plain
from explorer.ui.session import Value, last_result, overwrite, selection, widgets
from explorer.ui.special_tokens import conversation, template
from explorer.ui.special_tokens.panels import OPEN_TAB
from explorer.ui.tables import downloads, file_name, show_table
from explorer.views.palette import short_labels
from explorer.views.prompt import chat_html
from explorer.views.special import overhead_table

TAB = "Chat template"
_GENERATE = Value("special_tokens.generate", True)
_PROMPT_OF = Value("special_tokens.chat_of", "")
_COLUMNS = {"Overhead": st.column_config.ProgressColumn(format="%.0f%%", max_value=100, width=120)}
_RESERVED = ("tokenizer", "chat_template", "add_generation_prompt")


def draw(tokenizers: Sequence[Tokenizer]) -> str:
    labels = short_labels([tokenizer.name for tokenizer in tokenizers])
    left, right = st.container(key="te-chat").columns([2, 3], gap="medium")
    with left:
        chat = {name: value for name, value in conversation.edit().items() if name not in _RESERVED}
        chat["add_generation_prompt"] = widgets.toggle(
            "Ask for the assistant's answer",
            _GENERATE,
            help="`add_generation_prompt`: ends the prompt with the start of the assistant's turn.",
        )
        with st.expander("Edit the template", expanded=bool(template.written())):
            edited = template.edit(tokenizers)
    templates = {
        t.name: edited or (None if own_templates(t) else EXAMPLES["Plain"]) for t in tokenizers
    }
    with right:
        results = last_result(
            "special.chat",
            (tuple(tokenizers), json.dumps(chat), edited),
            lambda: _encode_all(tokenizers, templates, chat),
        )
        without = [labels[t.name] for t in tokenizers if not edited and not own_templates(t)]
        _show(sorted(results.items(), key=lambda item: bool(templates[item[0]])), labels, without)

    return _python(chat, edited)


def open_chat(chat: dict[str, Any], name: str) -> None:
    """Go to this tab, with a conversation from elsewhere and a tokenizer's prompt for it."""
    overwrite("Your conversation", conversation.replaced_by(chat) | {_GENERATE: False})
    _PROMPT_OF.set(name)
    OPEN_TAB.set(TAB)


def show_prompt(prompt: Prompt) -> None:
    for warning in prompt.warnings:
        notice("warning", warning)
    st.html(chat_html(prompt))


def _python(chat: dict[str, Any], edited: str) -> str:
    chosen = repr(edited) if edited else "None if own_templates(tokenizer) else EXAMPLES['Plain']"
    lines = (
        f"chat = {pformat(chat, sort_dicts=False)}\nfor tokenizer in tokenizers:\n"
        f"    template = {chosen}\n"
        "    print(explorer.encode_chat(tokenizer, chat_template=template, **chat).input_ids)"
    )
    imports = "from explorer.prompts.chat_templates import EXAMPLES, own_templates\n\n"
    return lines if edited else imports + lines


def _encode_all(
    tokenizers: Sequence[Tokenizer], templates: dict[str, str | None], chat: dict[str, Any]
) -> dict[str, Prompt | ExplorerError]:
    results: dict[str, Prompt | ExplorerError] = {}
    stopped: dict[str | None, ExplorerError] = {}
    for tokenizer in tokenizers:
        source = templates[tokenizer.name]
        try:
            results[tokenizer.name] = stopped.get(source) or encode_chat(
                tokenizer, chat_template=source, **chat
            )
        except ExplorerError as error:
            results[tokenizer.name] = error
            if source and isinstance(error, StoppedError):  # Once is long enough to wait.
                stopped[source] = error
    return results


def _show(
    results: list[tuple[str, Prompt | ExplorerError]], labels: dict[str, str], without: list[str]
) -> None:
    failures: dict[str, list[str]] = {}
    for name, result in results:
        if isinstance(result, ExplorerError):
            failures.setdefault(str(result), []).append(labels[name])
    for message, failed in failures.items():
        named = ", ".join(failed)
        notice("error", message if message.startswith(named) else f"{named}: {message}")
    prompts = {labels[name]: result for name, result in results if isinstance(result, Prompt)}
    if not prompts:
        return
    show_table(
        overhead_table(prompts), "special_tokens.overhead", column_config=_COLUMNS, height="content"
    )
    if without:
        caption(f"With no template of their own, these use a plain example: {', '.join(without)}.")
    names = [name for name, _ in results]
    name = names[choose_tokenizer("Prompt of", _PROMPT_OF, names)]
    if not selection.pending():
        _PROMPT_OF.set(name)  # It stays, though another template reorders the list.
    if not (prompt := prompts.get(labels[name])):
        caption(f"{labels[name]} gives no prompt: see above.")
        return
    show_prompt(prompt)
    with st.expander("Text and ids"):
        plain(prompt.text or "")
        st.code(str(prompt.input_ids), language=None, wrap_lines=True)
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        compare_button(prompt.text or "")
        downloads(prompt.to_frame, file_name("chat", labels[name]), "special_tokens.chat_file")
