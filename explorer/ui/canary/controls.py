"""A control for each slot that the format has, offering what the tokenizer has."""

from typing import Any

import streamlit as st

from explorer.backends.canary.base import CanaryTokenizer
from explorer.prompts.canary import draft as drafts
from explorer.prompts.canary.draft import Draft
from explorer.prompts.canary.formats import USER, Format, Slot, find_format, formats_of
from explorer.ui.session import (
    Derived,
    Value,
    overwrite,
    widgets,
)

_FORMAT = Value("canary.format", "")
_SLOTS = {slot: Value(f"canary.{slot}", blank) for slot, blank in drafts.BLANK.items()}


def current(tokenizer: CanaryTokenizer) -> tuple[Format, Draft]:
    """The controls' values, as far as the tokenizer has them."""
    usable = [form.name for form in formats_of(tokenizer)]
    form = find_format(tokenizer, _FORMAT.get() if _FORMAT.get() in usable else None)
    stored = {slot: value.get() for slot, value in _SLOTS.items()}
    return form, drafts.fitted(stored, tokenizer, form)


def presets(tokenizer: CanaryTokenizer, form: Format, draft: Draft) -> None:
    offered = drafts.presets(tokenizer, form)
    turns = drafts.turns(draft, form)
    matching = (name for name, each in offered.items() if drafts.turns(each, form) == turns)

    def use(name: str | None) -> None:
        if name in offered:
            overwrite(
                "Your Canary prompt", {_SLOTS[s]: value for s, value in offered[name].items()}
            )

    shown = Derived("canary.preset", next(matching, None), use)
    widgets.pills("Presets", shown, offered, label_visibility="collapsed", wrap=True)


def draw(tokenizer: CanaryTokenizer, form: Format, draft: Draft) -> None:
    partial = draft["partial"] and "user_partial" in form.roles
    slots = [slot for slot in form.slots(USER) if slot.kind != "text"]
    with st.container(horizontal=True, vertical_alignment="bottom", gap="small"):
        for slot in sorted(
            slots, key=lambda slot: (slot.kind == "switch", slot.kind != "language")
        ):
            _control(
                tokenizer, slot, draft[slot.name], disabled=partial and slot.name != "target_lang"
            )
    texts = {s.name: s for role in form.roles for s in form.slots(role) if s.kind == "text"}
    with st.container(horizontal=True, vertical_alignment="bottom", gap="small"):
        for slot in texts.values():
            if slot.name != "prefix":
                _text(slot, disabled=partial and slot.name == "text")
        usable = [each.name for each in formats_of(tokenizer)]
        with st.popover("More", icon=":material/tune:"):
            shown = Derived(_FORMAT.key, form.name, _FORMAT.set)
            widgets.radio("Format", shown, usable, horizontal=True)
            if "prefix" in texts:
                _text(texts["prefix"], disabled=partial)
            if "user_partial" in form.roles:
                note = "A user_partial turn: the model goes on to predict emotion and language."
                widgets.toggle("Stop after the context", _SLOTS["partial"], help=note)


def _control(tokenizer: CanaryTokenizer, slot: Slot, value: Any, disabled: bool) -> None:
    offered = drafts.choices(tokenizer, slot)
    shared: dict[str, Any] = {"help": slot.note, "disabled": disabled or len(offered) < 2}
    shown = Derived(_SLOTS[slot.name].key, value, _SLOTS[slot.name].set)
    if slot.kind == "switch":
        widgets.toggle(slot.name, shown, **shared)
    else:
        width = 120 if slot.kind == "language" else 140
        widgets.selectbox(
            slot.name,
            shown,
            offered,
            format_func=lambda n: n.rpartition(":")[2],
            width=width,
            **shared,
        )


def _text(slot: Slot, disabled: bool) -> None:
    widgets.text_input(
        "text (the answer)" if slot.name == "text" else slot.name,
        _SLOTS[slot.name],
        help=slot.note,
        placeholder="None",
        disabled=disabled,
        live=True,
    )
