"""Links that restore a page. Nothing enters an address until the user asks for one."""

from typing import Any
from urllib.parse import urlencode

import streamlit as st

from explorer import limits
from explorer.ui import selection
from explorer.ui.messages import caption, notice
from explorer.ui.state import FROM_LINK, KEPT_KEYS
from explorer.views.links import pack, unpack


def restore() -> None:
    """Take the state out of the address, once."""
    names, packed = st.query_params.get_all("t"), st.query_params.get("s")
    if not (names or packed):
        return
    st.query_params.clear()
    options: dict[str, Any] = {}
    try:
        options, st.session_state[FROM_LINK] = unpack(packed) if packed else ({}, {})
    finally:  # A damaged state still leaves the tokenizers.
        if names:
            selection.choose(names, options)


def share(page: str) -> None:
    """The link for a page, and what it has to leave out."""
    public = [choice for choice in selection.choices() if choice.is_public]
    keys = sorted(key for key in st.session_state.get(KEPT_KEYS, ()) if key.startswith(f"{page}."))
    values = {key: st.session_state[key] for key in keys if key in st.session_state}
    options = {choice.name: choice.options for choice in public if choice.options}

    def link(values: dict[str, Any]) -> str:
        query = {
            "t": [choice.name for choice in public],
            "s": pack(options, values),
        }
        return f"{st.context.url}?{urlencode(query, doseq=True, safe='/')}"

    too_long = False
    while values and len(link(values)) > limits.LINK_CHARACTERS:
        too_long = True
        del values[max(values, key=lambda key: len(str(values[key])))]
    st.code(link(values), language=None)
    if too_long:
        notice("warning", "The text is too long for a link, so this one leaves it out.")
    if private := [choice.name for choice in selection.choices() if not choice.is_public]:
        notice("warning", f"These exist only here, and are left out: {', '.join(private)}.")
    caption(
        "Restores this page with its tokenizers, options and text for anyone who can reach this "
        "server. A link cannot carry uploads, local paths or very long text."
    )
