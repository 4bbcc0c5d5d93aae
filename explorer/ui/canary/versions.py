"""The same request in each prompt format, and as the repo's chat template writes it."""

from dataclasses import replace

import streamlit as st

from explorer.backends.canary.base import CanaryTokenizer
from explorer.prompts.canary import draft as drafts
from explorer.prompts.canary.dialog import encode_dialog
from explorer.prompts.canary.draft import Draft
from explorer.prompts.canary.formats import FORMATS, TASK, Format, load_canary
from explorer.prompts.chat import encode_chat
from explorer.ui.canary import picker
from explorer.ui.messages import caption, errors_shown, notice, plain
from explorer.ui.session import (
    last_result,
)
from explorer.views.prompt import strip_html


def formats(tokenizer: CanaryTokenizer, shown: Format, draft: Draft) -> None:
    candidates = [tokenizer, *picker.selected().values(), load_canary(picker.DEMO)]
    forms = sorted(FORMATS.values(), key=lambda form: form.name)
    notes = {slot: note for form in FORMATS.values() for slot, note in form.notes.items()}
    for version, (form, column) in enumerate(zip(forms, st.columns(len(forms)), strict=True), 1):
        user = next(each for each in candidates if not form.lacking(each))
        request = dict(drafts.fitted(draft, user, form))
        if TASK.name not in shown.notes:  # The prompt above says it by its languages.
            translates = request["source_lang"] != request["target_lang"]
            request[TASK.name] = "translate" if translates else "transcribe"
        with column, errors_shown():
            plain(f"Version {version}: {form.name}, with {user.name}")
            prompt = encode_dialog(user, drafts.turns(request, form), form.name)
            st.html(strip_html(prompt, notes=notes))
            if user.name == picker.DEMO:
                caption("Its ids are no released model's.")
            if user is not tokenizer:
                caption(f"{tokenizer.name} has no {form.lacking(tokenizer)[0]} for this format.")
            for slot in ("source_lang", "target_lang"):
                if request[slot] != draft[slot]:
                    caption(f"{user.name} lacks {draft[slot]}, so {slot} is {request[slot]}.")


def chat_template(tokenizer: CanaryTokenizer, form: Format, draft: Draft) -> None:
    """The template takes the two languages and pnc, so the other slots are at their defaults."""
    source, target, pnc = (draft[slot] for slot in ("source_lang", "target_lang", "pnc"))
    request = {**drafts.BLANK, "source_lang": source, "target_lang": target, "pnc": pnc}
    ours = encode_dialog(tokenizer, drafts.turns(request, form), form.name)
    content = {"source_language": source, "target_language": target, "punctuation": pnc}
    messages = [{"role": "user", "content": [{"type": "text", **content}]}]
    inputs = (tokenizer, source, target, pnc)
    theirs = last_result("canary.chat", inputs, lambda: encode_chat(tokenizer, messages))
    if theirs.input_ids == ours.input_ids:
        notice("success", "The repo's chat template gives the same ids as NeMo.")
    elif theirs.input_ids == ours.input_ids[1:]:
        notice(
            "warning",
            f"The repo's chat template leaves out the first id, {ours.input_ids[0]} "
            f"({ours.pieces[0]}), which NeMo gives.",
        )
        theirs = replace(theirs, slots=ours.slots[1:], roles=None, mask=None)
    else:
        notice("warning", "The repo's chat template gives other ids than NeMo.")
    plain("NeMo")
    st.html(strip_html(ours, theirs, form.notes))
    plain("The chat template, as transformers uses it")
    st.html(strip_html(theirs, notes=form.notes))
