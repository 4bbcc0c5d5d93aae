"""A control for each slot that the format has, offering what the tokenizer has."""

from typing import Any

import streamlit as st

from explorer.backends.canary.base import CanaryTokenizer
from explorer.prompts.canary import draft as drafts
from explorer.prompts.canary.draft import Draft
from explorer.prompts.canary.formats import USER, Format, Slot, find_format, formats_of
from explorer.ui.state import kept, remembered


def _key(slot: str) -> str:
    return f"canary.{slot}"


def current(tokenizer: CanaryTokenizer) -> tuple[Format, Draft]:
    """The controls' values, made to fit the tokenizer before they are drawn."""
    usable, wanted = [form.name for form in formats_of(tokenizer)], remembered(_key("format"), "")
    form = find_format(tokenizer, wanted if wanted in usable else None)
    stored = {slot: remembered(_key(slot), blank) for slot, blank in drafts.BLANK.items()}
    draft = drafts.fitted(stored, tokenizer, form)
    _store({name: value for name, value in draft.items() if value != stored[name]})
    if wanted != form.name:
        _store({"format": form.name})
    return form, draft


def presets(tokenizer: CanaryTokenizer, form: Format, draft: Draft) -> None:
    offered = drafts.presets(tokenizer, form)
    turns = drafts.turns(draft, form)
    matching = (name for name, each in offered.items() if drafts.turns(each, form) == turns)
    st.session_state["canary.preset"] = next(matching, None)
    st.pills(
        "Presets",
        list(offered),
        label_visibility="collapsed",
        wrap=True,
        key="canary.preset",
        on_change=lambda: _store(offered.get(st.session_state["canary.preset"], {})),
    )


def draw(tokenizer: CanaryTokenizer, form: Format, draft: Draft) -> None:
    partial = draft["partial"] and "user_partial" in form.roles
    slots = [slot for slot in form.slots(USER) if slot.kind != "text"]
    with st.container(horizontal=True, vertical_alignment="bottom", gap="small"):
        for slot in sorted(
            slots, key=lambda slot: (slot.kind == "switch", slot.kind != "language")
        ):
            _control(tokenizer, slot, disabled=partial and slot.name != "target_lang")
    texts = {s.name: s for role in form.roles for s in form.slots(role) if s.kind == "text"}
    with st.container(horizontal=True, vertical_alignment="bottom", gap="small"):
        for slot in texts.values():
            if slot.name != "prefix":
                _text(slot, disabled=partial and slot.name == "text")
        usable = [each.name for each in formats_of(tokenizer)]
        with st.popover("More", icon=":material/tune:"):
            st.radio("Format", usable, horizontal=True, **kept(_key("format"), ""))
            if "prefix" in texts:
                _text(texts["prefix"], disabled=partial)
            if "user_partial" in form.roles:
                note = "A user_partial turn: the model goes on to predict emotion and language."
                st.toggle("Stop after the context", help=note, **kept(_key("partial"), False))


def _control(tokenizer: CanaryTokenizer, slot: Slot, disabled: bool) -> None:
    offered = drafts.choices(tokenizer, slot)
    shared: dict[str, Any] = {"help": slot.note, "disabled": disabled or len(offered) < 2}
    shared |= kept(_key(slot.name), drafts.BLANK[slot.name])
    if slot.kind == "switch":
        st.toggle(slot.name, **shared)
    else:
        width = 120 if slot.kind == "language" else 140
        st.selectbox(
            slot.name, offered, format_func=lambda n: n.rpartition(":")[2], width=width, **shared
        )


def _text(slot: Slot, disabled: bool) -> None:
    st.text_input(
        "text (the answer)" if slot.name == "text" else slot.name,
        help=slot.note,
        placeholder="None",
        disabled=disabled,
        live=True,
        **kept(_key(slot.name), ""),
    )


def _store(values: Draft) -> None:
    st.session_state.update({_key(slot): value for slot, value in values.items()})
