"""The prompt itself, with what the last change moved."""

import streamlit as st

from explorer.backends.canary.base import CanaryTokenizer
from explorer.prompts.canary import draft as drafts
from explorer.prompts.canary.dialog import encode_dialog
from explorer.prompts.canary.draft import Draft
from explorer.prompts.canary.formats import Format
from explorer.prompts.canary.transcript import decode_output
from explorer.prompts.prompt import Prompt
from explorer.ui.charts import show_chart
from explorer.ui.messages import caption, notice
from explorer.ui.session import (
    Held,
    last_result,
)
from explorer.views.canary import timeline
from explorer.views.prompt import changes, strip_html

_HISTORY: Held[tuple[Prompt | None, Prompt | None]] = Held("canary.history", (None, None))


def encoded(tokenizer: CanaryTokenizer, form: Format, draft: Draft) -> Prompt:
    turns = drafts.turns(draft, form)
    inputs = (tokenizer, form, repr(turns))
    return last_result("canary.prompt", inputs, lambda: encode_dialog(tokenizer, turns, form.name))


def draw(tokenizer: CanaryTokenizer, form: Format, prompt: Prompt) -> None:
    before = _previous(prompt)
    st.html(strip_html(prompt, before, form.notes))
    caption(changes(before, prompt) if before else "Change a control to see which ids move.")
    for warning in prompt.warnings:
        notice("warning", warning)
    if prompt.nemo_ids is not None:
        pieces = " ".join(token.piece for token in tokenizer.vocabulary.lookup(prompt.nemo_ids))
        caption(f"NeMo would give {', '.join(map(str, prompt.nemo_ids))}:\n{pieces}")
    transcript = decode_output(tokenizer, prompt.input_ids)
    if transcript.is_timed:
        caption(f"Each timestamp counts frames of {tokenizer.frame_seconds * 1000:g} ms.")
        show_chart(timeline(transcript), "canary.timeline", "prompt-timeline")


def _previous(prompt: Prompt) -> Prompt | None:
    """The last prompt of this tokenizer that had other ids."""
    before, last = _HISTORY.get()
    if last is None or last.vocabulary is not prompt.vocabulary:
        before = None
    elif last.input_ids != prompt.input_ids:
        before = last
    _HISTORY.set((before, prompt))
    return before
