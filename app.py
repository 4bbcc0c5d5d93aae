"""Tokenizer Explorer: `streamlit run app.py`."""

import streamlit as st

from explorer.ui.app import main, show_error

app = st.App(main, on_script_error=show_error)
