"""The user's own chat template, which takes the place of every tokenizer's in both chat tabs."""

from collections.abc import Sequence

import streamlit as st

from explorer.core.tokenizer import Tokenizer
from explorer.prompts.chat_templates import EXAMPLES, own_templates
from explorer.ui.session import Value, overwrite, widgets
from explorer.views.palette import short_labels

_TEMPLATE = Value("special_tokens.template", "")


def written() -> str:
    """Empty for each tokenizer's own."""
    return _TEMPLATE.get() if _TEMPLATE.get().strip() else ""


def edit(tokenizers: Sequence[Tokenizer]) -> str:
    labels = short_labels([tokenizer.name for tokenizer in tokenizers])
    starts = {
        f"{labels[tokenizer.name]}: {name}": source
        for tokenizer in tokenizers
        for name, source in own_templates(tokenizer).items()
    } | EXAMPLES

    def start(name: str | None = None) -> None:
        overwrite("Your chat template", {_TEMPLATE: starts[name] if name else ""})

    st.selectbox("Start from", list(starts), None, **widgets.command("special.start", start))
    edited = widgets.text_area(
        "Template", _TEMPLATE, placeholder="Jinja. Empty for each tokenizer's own.", height=240
    )
    st.button("Use each tokenizer's own", disabled=not edited, on_click=start)
    return written()
