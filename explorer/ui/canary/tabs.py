"""What lies under the prompt. Only the open tab runs."""

import io
import json
from collections.abc import Callable

import streamlit as st

from explorer.backends.canary.base import CanaryTokenizer
from explorer.prompts.canary import draft as drafts
from explorer.prompts.canary.draft import Draft
from explorer.prompts.canary.formats import Format
from explorer.prompts.canary.manifest_check import check_manifest
from explorer.prompts.prompt import TEMPLATE, Prompt
from explorer.ui.canary import manifest, output, picker, versions
from explorer.ui.charts import show_chart
from explorer.ui.messages import caption, facts, notice
from explorer.ui.session import Value
from explorer.ui.snippets import offer_files
from explorer.ui.tables import downloads, file_name, show_table
from explorer.ui.tabs import draw_tabs
from explorer.views.canary import id_range_chart, id_ranges

_TAB = Value("canary.tab", "")


def draw(tokenizer: CanaryTokenizer, form: Format, draft: Draft, prompt: Prompt | None) -> str:
    """Gives the Python for the open tab, if that has an input of its own."""
    panels: dict[str, Callable[[], str | None]] = {
        "Slots": lambda: _slots(tokenizer, form),
        "Copy": lambda: _copy(tokenizer, form, draft, prompt),
        "Versions": lambda: versions.formats(tokenizer, form, draft),
        "Chat template": lambda: versions.chat_template(tokenizer, form, draft),
        "Id ranges": lambda: _ranges(tokenizer),
        "Decode output": lambda: output.draw(tokenizer, form),
        "Check a manifest": lambda: manifest.draw(tokenizer, form),
    }
    if not tokenizer.origin.config.get("chat_template"):
        del panels["Chat template"]
    return draw_tabs(panels, _TAB)


def python(tokenizer: CanaryTokenizer, form: Format, draft: Draft, instead: str = "") -> str:
    """The lines that load the tokenizer, and then build the prompt or do `instead`."""
    loading = f"canary = {picker.as_python(tokenizer)}\n"
    if instead:
        return loading + instead
    turns = "".join(
        f"    {{'role': {turn['role']!r}, 'slots': {{\n"
        + "".join(f"        {slot!r}: {value!r},\n" for slot, value in turn["slots"].items())
        + "    }},\n"
        for turn in drafts.turns(draft, form)
    )
    return (
        f"{loading}turns = [\n{turns}]\n"
        f"prompt = explorer.encode_dialog(canary, turns, {form.name!r})\n"
        "print(prompt.input_ids)"
    )


def _slots(tokenizer: CanaryTokenizer, form: Format) -> None:
    fixed = "The markers that the format itself puts around the slots."
    if tokenizer.turn_opening:
        fixed += (
            f" The lone ▁ ({tokenizer.turn_opening[0]}) is there because NeMo hands the whole turn "
            "to SentencePiece, and the model was trained with it."
        )
    mask = (
        "True on the answer. NeMo trains on the prompt too, unless use_loss_mask_for_prompt is set."
    )
    facts({**form.notes, TEMPLATE: fixed, "mask": mask})


def _copy(tokenizer: CanaryTokenizer, form: Format, draft: Draft, prompt: Prompt | None) -> None:
    if prompt is None:
        caption("There is nothing to copy until the prompt above encodes.")
        return
    caption("Ids")
    st.code(str(prompt.input_ids), language=None, wrap_lines=True)
    remarks = ["Manifest row"]
    if not draft["text"].strip():
        remarks.append("with a stand-in for the answer")
    if any(role not in ("user", "assistant") for role in prompt.roles or ()):
        remarks.append("which cannot hold a prefix or a partial turn")
    caption(", ".join(remarks))
    row = json.dumps(drafts.manifest_row(draft, tokenizer, form), ensure_ascii=False)
    st.code(row, language="json", wrap_lines=True)
    for finding in check_manifest(tokenizer, io.BytesIO(row.encode()), form.name).findings:
        notice("warning", finding.detail)
    caption("Python")
    st.code(code := f"import explorer\n\n{python(tokenizer, form, draft)}", wrap_lines=True)
    offer_files(code, "canary.python")
    downloads(prompt.to_frame, file_name("prompt", tokenizer.name), "canary.prompt.download")


def _ranges(tokenizer: CanaryTokenizer) -> None:
    caption(
        "Each sub-tokenizer starts where the one before it ends, so a piece can have several ids."
        if tokenizer.offsets
        else "This tokenizer is unified: one model holds the markers and every language."
    )
    show_chart(id_range_chart(tokenizer), "canary.ranges", f"id-ranges-{tokenizer.name}")
    show_table(id_ranges(tokenizer), "canary.ranges.table")
