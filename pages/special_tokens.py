"""The tokens that are not text: roles, frames, added tokens, chats and control codes."""

import streamlit as st

from explorer import assets
from explorer.ui.page import Page
from explorer.ui.session import selection
from explorer.ui.special_tokens import chat, chat_data, codes, frames, names, roles
from explorer.ui.special_tokens.panels import OPEN_TAB
from explorer.ui.tabs import draw_tabs

TABS = {
    "Roles": roles.draw,
    "Frames": frames.draw,
    "Token or text": names.draw_typed,
    "Add tokens": names.draw_added,
    chat.TAB: chat.draw,
    "Chat data": chat_data.draw,
    "Control codes": codes.draw,
}

page = Page(
    "special_tokens",
    "Special tokens",
    "What a model is given besides your text, and what happens when you type it yourself.",
)
tokenizers = selection.require_tokenizers()
st.html(assets.ASSETS / "special_tokens.css")
lines = draw_tabs(TABS, OPEN_TAB, tokenizers)
page.python(lambda: lines)
