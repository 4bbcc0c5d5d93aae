"""One tokenizer's pipeline and options, behind its row in the sidebar."""

import json
from typing import Any

import streamlit as st

from explorer.core.origin import Setting
from explorer.core.tokenizer import Tokenizer
from explorer.ui.messages import facts, literal
from explorer.ui.selection import Choice
from explorer.views.descriptions import tokenizer_facts


def one_line(tokenizer: Tokenizer) -> str:
    description = tokenizer.describe()
    guessed = " · assumed" if description["assumed"] else ""
    return f"{description['algorithm']} · {len(tokenizer.vocabulary):,}{guessed}"


def popover(choice: Choice, tokenizer: Tokenizer) -> None:
    key = f"sidebar.details.{choice.name}"
    label = f"Details of {literal(choice.name)}"  # For screen readers: the style sheet hides it.
    panel = st.popover(label, icon=":material/tune:", type="tertiary", key=key, on_change="rerun")
    if not panel.open:
        return
    with panel, st.container(width=420):
        facts(tokenizer_facts(tokenizer))
        for setting in tokenizer.origin.settings:
            _editor(choice, setting)
        if choice.options:
            st.button("Reset its options", on_click=reset, args=[choice])


def reset(choice: Choice) -> None:
    choice.options = {}
    choice.reload()


def _editor(choice: Choice, setting: Setting) -> None:
    key = f"sidebar.option.{choice.name}.{setting.name}.{id(choice.loading)}"
    label = f"`{setting.name}`" + (" (assumed)" if setting.assumed else "")
    value = setting.value

    def apply() -> None:
        choice.options = {**choice.options, setting.name: _read(st.session_state[key], value)}
        choice.reload()

    shared: dict[str, Any] = {"key": key, "on_change": apply}
    if setting.choices:
        st.selectbox(label, setting.choices, setting.choices.index(value), **shared)
    elif isinstance(value, bool):
        st.toggle(label, value, **shared)
    elif isinstance(value, (int, float)):
        st.number_input(label, value=float(value), step=0.1, **shared)
    elif isinstance(value, str):
        st.text_input(label, value, **shared)
    elif isinstance(value, dict):
        st.text_area(
            label,
            json.dumps(value, ensure_ascii=False, indent=0),
            help="JSON: name to id",
            **shared,
        )
    else:
        st.text_area(label, "\n".join(value), help="One name a line", **shared)


def _read(entered: Any, like: Any) -> Any:
    if isinstance(like, (list, tuple)):
        return [line.strip() for line in entered.split("\n") if line.strip()]
    if not isinstance(like, dict):
        return entered
    try:
        return json.loads(entered)
    except ValueError:
        return entered  # `load` refuses it, and says what it wants.
