"""Checking a data set of conversations: the example, uploads or a path."""

from collections.abc import Callable, Hashable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import streamlit as st

from explorer import assets, limits
from explorer.core.tokenizer import Tokenizer
from explorer.corpus import Corpus, open_corpus
from explorer.corpus.settings import Settings
from explorer.prompts.chat_data.measuring import measure_chats
from explorer.prompts.chat_data.report import ChatReport
from explorer.prompts.chat_templates import EXAMPLES, own_templates
from explorer.ui import access
from explorer.ui.corpus.source import fields_in, named_uploads, paths_in_python
from explorer.ui.messages import Unfinished
from explorer.ui.session import Job, Uploads, Value, between, widgets
from explorer.ui.special_tokens import chat_report, template
from explorer.views.palette import short_labels

_EXAMPLE = "chat_data.jsonl"
_MOST_CONTEXT = 10**8
_KIND = Value("special_tokens.chats", "Example")
_UPLOADS = Uploads("special_tokens.chat_files", limits.CORPUS_UPLOAD_BYTES)
_PATH = Value("special_tokens.chat_path", "", linked=False)
_CONTEXT = Value("special_tokens.context", Settings.context, between(1, _MOST_CONTEXT))
_FIELDS = Value("special_tokens.chat_fields", "")
_CHECKING: Job[ChatReport] = Job("special_tokens.checking", "Checking")


class _Data(NamedTuple):
    identity: Hashable
    open: Callable[[], Corpus]
    python: str
    """Lines that set `chats`."""


def draw(tokenizers: Sequence[Tokenizer]) -> str:
    kinds = ["Example", "Upload", "Path"] if access.paths_allowed() else ["Example", "Upload"]
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        kind = widgets.segmented("Conversations", _KIND, kinds)
        context = widgets.number_input(
            "Context, in tokens", _CONTEXT, min_value=1, max_value=_MOST_CONTEXT, width=150
        )
        fields = () if kind == "Example" else _fields()
        with st.popover("Your template" if template.written() else "Template", type="tertiary"):
            edited = template.edit(tokenizers)
        if kind == "Example":
            st.caption("Model-written, with faults put in on purpose.", text_alignment="right")
    data = {"Example": _example, "Upload": _uploads, "Path": _path}[kind]()

    with_own = [tokenizer for tokenizer in tokenizers if own_templates(tokenizer)]
    used = with_own if with_own and not edited else list(tokenizers)
    source = edited or (None if with_own else EXAMPLES["Plain"])
    _CHECKING.follow(
        (data.identity, *used, context, source, fields),
        lambda progress: measure_chats(
            data.open(), used, context, source, field=fields, progress=progress
        ),
    )
    if kind == "Path" or _CHECKING.has_failed:
        st.button("Check again", icon=":material/refresh:", on_click=_CHECKING.forget)
    if report := _CHECKING.result():
        remarks = [] if edited else _without_a_template(tokenizers, with_own)
        chat_report.draw(report, [tokenizer.name for tokenizer in tokenizers], remarks)
    places = [place for place, tokenizer in enumerate(tokenizers) if tokenizer in used]
    chosen = "tokenizers" if len(used) == len(tokenizers) else f"[tokenizers[i] for i in {places}]"
    arguments = f"{chosen}, {context}, {source!r}" + (f", field={fields!r}" if fields else "")
    return (
        f"{data.python}\nreport = explorer.measure_chats(chats, {arguments})\n"
        "report.to_frame(), report.findings_frame()"
    )


def _fields() -> tuple[str, ...]:
    help = "The field with the messages, or the question's and the answer's: `input + output`."
    return fields_in(
        widgets.text_input("Fields", _FIELDS, placeholder="automatic", help=help, width=200)
    )


def _without_a_template(tokenizers: Sequence[Tokenizer], with_own: list[Tokenizer]) -> list[str]:
    if not with_own:
        return ["No tokenizer here has a chat template, so all use a plain example."]
    labels = short_labels([tokenizer.name for tokenizer in tokenizers])
    others = ", ".join(labels[each.name] for each in tokenizers if each not in with_own)
    return (
        [f"These have no chat template, and join in if you give one: {others}."] if others else []
    )


def _example() -> _Data:
    python = f"from explorer.assets import ASSETS\n\nchats = ASSETS / {_EXAMPLE!r}"
    return _Data("example", lambda: open_corpus(assets.ASSETS / _EXAMPLE), python)


def _uploads() -> _Data:
    if not (files := _UPLOADS.draw("Files of conversations", label_visibility="collapsed")):
        raise Unfinished(
            "Upload JSON Lines, JSON or Parquet with OpenAI's messages, ShareGPT's conversations, "
            "or prompt and completion. Name any other fields above."
        )
    uploads = named_uploads(files)
    return _Data(
        tuple(file.file_id for file in files),
        lambda: open_corpus(uploads),
        _python([upload.name for upload in uploads]),
    )


def _path() -> _Data:
    typed = widgets.text_input(
        "Path", _PATH, placeholder="A file or folder on this machine", label_visibility="collapsed"
    )
    if not typed.strip():
        raise Unfinished("Give the path of a file of conversations, or of a folder of them.")

    def check(path: Path) -> Any:
        return access.local_path(str(path))  # A link in a shared folder can point out of it.

    return _Data(
        typed,
        lambda: open_corpus(access.local_path(typed), check_path=check),
        _python([typed.strip().strip('"')]),
    )


def _python(paths: list[str]) -> str:
    return f"from pathlib import Path\n\nchats = {paths_in_python(paths)}"
