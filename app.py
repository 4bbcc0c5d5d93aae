"""Tokenizer Explorer: `streamlit run app.py`."""

import gc

import streamlit as st

from explorer.ui.app import main, show_error
from explorer.ui.compare.edits import ROUTE
from explorer.ui.warming import lifespan

# A long text makes many small objects, and at the default pace collecting them doubles its time.
gc.set_threshold(100_000)

app = st.App(main, routes=[ROUTE], lifespan=lifespan, on_script_error=show_error)
