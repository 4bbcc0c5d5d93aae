"""Choosing one of the selected tokenizers."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from explorer.ui.state import kept_choice
from explorer.views.palette import short_labels


def choose_tokenizer(
    label: str, names: Sequence[str], key: str, first: int = 0, **looks: Any
) -> int:
    """Gives its place in `names`. A choice that has left the selection goes back to `first`."""
    looks |= kept_choice(key, names, first)
    chosen: str = st.selectbox(label, names, format_func=short_labels(names).__getitem__, **looks)
    return names.index(chosen)
