"""What each tokenizer gets wrong, and whether two are the same."""

import streamlit as st

from explorer.ui import selection
from explorer.ui.audit import findings, pair
from explorer.ui.page import Page
from explorer.ui.state import remembered

page = Page(
    "audit",
    "Audit",
    "Find what a tokenizer loses or lets through, and whether a conversion changed anything.",
)
tokenizers = selection.require_tokenizers()

names = ["Findings", "Diff"]
shown = remembered("audit.tab", names[0])


def remember_tab() -> None:
    st.session_state["audit.tab"] = st.session_state["audit_tabs"]


findings_tab, diff_tab = st.tabs(
    names, default=shown if shown in names else None, key="audit_tabs", on_change=remember_tab
)
with diff_tab if diff_tab.open else findings_tab:
    lines = (pair if diff_tab.open else findings).draw(tokenizers)
page.python(lambda: lines)
