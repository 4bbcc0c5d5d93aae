"""Roles across tokenizers, and every added token."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from explorer.analysis import special
from explorer.core.tokenizer import Tokenizer
from explorer.support.wording import counted
from explorer.ui.messages import facts
from explorer.ui.session import (
    Value,
    last_result,
    widgets,
)
from explorer.ui.tables import downloads, file_name, show_table
from explorer.views.palette import short_labels
from explorer.views.special import roles_html

_ADDED_OF = Value("special_tokens.added_of", "")
_COLUMNS = {
    "lstrip": st.column_config.Column(help="Takes the whitespace to its left."),
    "rstrip": st.column_config.Column(help="Takes the whitespace to its right."),
    "single_word": st.column_config.Column(help="Never matched inside a word."),
    "normalized": st.column_config.Column(help="Matched after the text is normalised."),
    "when_typed": st.column_config.Column(help="What its name in a text can become."),
}


def draw(tokenizers: Sequence[Tokenizer]) -> str:
    labels = short_labels([tokenizer.name for tokenizer in tokenizers])
    st.html(roles_html(tokenizers))
    facts({labels[t.name]: " ".join(special.role_notes(t)) or None for t in tokenizers})

    st.subheader("Added tokens", anchor=False)
    added = added_tokens(tokenizers)
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        name = widgets.selectbox(
            "Tokenizer",
            _ADDED_OF,
            ["", *labels],
            format_func=lambda name: labels.get(name, "All tokenizers"),
            label_visibility="collapsed",
        )
        shown = added[added["tokenizer"] == name] if name else added
        downloads(
            lambda: shown, file_name("added-tokens", labels.get(name)), "special_tokens.added_file"
        )
    st.caption(
        f"{counted(len(shown), 'added token')}, of which {shown['special'].sum():,} special."
    )
    labelled = shown.assign(tokenizer=shown["tokenizer"].map(labels))
    show_table(labelled, "special_tokens.added", exact=("piece",), column_config=_COLUMNS)
    return (
        "from explorer.analysis import special\n\n"
        "special.roles(tokenizers)\nspecial.added_tokens(tokenizers)"
    )


def added_tokens(tokenizers: Sequence[Tokenizer]) -> pd.DataFrame:
    return last_result("special.added", tuple(tokenizers), lambda: special.added_tokens(tokenizers))
