"""The tokens that are not text: roles, frames, added tokens, chat templates and control codes."""

import streamlit as st

from explorer import assets
from explorer.ui import selection
from explorer.ui.messages import errors_shown
from explorer.ui.page import Page
from explorer.ui.special_tokens import chat, codes, frames, roles, typed
from explorer.ui.tabs import kept_tabs

TABS = {
    "Roles": roles.draw,
    "Frames": frames.draw,
    "Token or text": typed.draw_typed,
    "Add tokens": typed.draw_added,
    "Chat template": chat.draw,
    "Control codes": codes.draw,
}

page = Page(
    "special_tokens",
    "Special tokens",
    "What a model is given besides your text, and what happens when you type it yourself.",
)
tokenizers = selection.require_tokenizers()
st.html(assets.ASSETS / "special_tokens.css")
tabs = kept_tabs(TABS, "special_tokens.tab")
lines = ""
for tab, draw in zip(tabs, TABS.values(), strict=True):
    if tab.open:
        with tab, errors_shown():
            lines = draw(tokenizers)
page.python(lambda: lines)
