"""The link to a page. Nothing enters an address until the user asks for one."""

import streamlit as st

from explorer import limits
from explorer.ui.messages import caption, notice
from explorer.ui.session import selection
from explorer.ui.session.snapshot import Snapshot


def draw(page: str) -> None:
    """The link, and what it has to leave out."""
    shared = Snapshot.take().shareable(page)
    values, too_long = shared.linked, False
    while len(link := f"{st.context.url}?{shared.as_query()}") > limits.LINK_CHARACTERS and values:
        too_long = True
        del values[max(values, key=lambda key: len(str(values[key])))]
    st.code(link, language=None)
    if too_long:
        notice("warning", "The text is too long for a link, so this one leaves it out.")
    if private := [choice.name for choice in selection.choices() if not choice.is_public]:
        notice("warning", f"These exist only here, and are left out: {', '.join(private)}.")
    caption(
        "Restores this page with its tokenizers, options and text for anyone who can reach this "
        "server. A link cannot carry uploads, local paths or very long text."
    )
