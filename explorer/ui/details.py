"""One tokenizer's pipeline and options, behind its row in the sidebar."""

import json
from typing import Any

import streamlit as st

from explorer.core.origin import Setting
from explorer.core.tokenizer import Tokenizer
from explorer.errors import OptionError
from explorer.loading import has_other_reading
from explorer.ui.messages import facts, literal
from explorer.ui.session import Derived, selection, widgets
from explorer.ui.session.choice import Choice
from explorer.ui.snippets import packer
from explorer.ui.tables import download, file_name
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
        with st.container(horizontal=True, vertical_alignment="center"):
            name = f"{file_name(choice.name)}.zip"
            download("Download it", packer(choice), name, f"sidebar.download.{choice.name}")
            if has_other_reading(tokenizer):
                st.button(
                    "Add AutoTokenizer's reading",
                    key=f"sidebar.other_reading.{choice.name}",
                    help="What transformers makes of the same files, which can differ.",
                    disabled=selection.is_full(),
                    on_click=selection.add_other_reading,
                    args=[choice.name],
                )
            reset_button(choice)


def ask_for_option(choice: Choice, error: OptionError) -> None:
    """For a tokenizer whose files leave something open."""
    name, options, option = choice.name, choice.options, error.option
    st.selectbox(
        f"{literal(option)} of {literal(name)}",
        error.choices,
        index=None,
        accept_new_options=True,
        placeholder="Choose, or type your own",
        **widgets.command(
            f"sidebar.needed.{name}",
            lambda value: selection.configure(name, {**options, option: value}),
        ),
    )


def reset_button(choice: Choice) -> None:
    if choice.options:
        key = f"sidebar.reset.{choice.name}"
        st.button(
            "Reset its options", key=key, on_click=selection.configure, args=[choice.name, {}]
        )


def _editor(choice: Choice, setting: Setting) -> None:
    name, options, value = choice.name, choice.options, setting.value
    label = f"`{setting.name}` (assumed)" if setting.assumed else f"`{setting.name}`"

    def shown(as_value: Any) -> Derived[Any]:
        return Derived(
            f"sidebar.option.{name}.{setting.name}",
            as_value,
            lambda new: selection.configure(name, {**options, setting.name: _read(new, value)}),
        )

    if setting.choices:
        widgets.selectbox(label, shown(value), setting.choices)
    elif isinstance(value, bool):
        widgets.toggle(label, shown(value))
    elif isinstance(value, (int, float)):
        widgets.number_input(label, shown(float(value)), step=0.1)
    elif isinstance(value, str):
        widgets.text_input(label, shown(value))
    elif isinstance(value, dict):
        written = json.dumps(value, ensure_ascii=False, indent=0)
        widgets.text_area(label, shown(written), help="JSON: name to id")
    else:
        widgets.text_area(label, shown("\n".join(value)), help="One name a line")


def _read(entered: Any, like: Any) -> Any:
    if isinstance(like, (list, tuple)):
        return [line.strip() for line in entered.split("\n") if line.strip()]
    if not isinstance(like, dict):
        return entered
    try:
        return json.loads(entered)
    except ValueError:
        return entered  # `load` refuses it, and says what it wants.
