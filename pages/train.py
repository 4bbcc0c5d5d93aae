"""Train a tokenizer on your own text, and compare it at once."""

import streamlit as st

from explorer.ui import selection
from explorer.ui.messages import errors_shown
from explorer.ui.page import Page
from explorer.ui.tabs import draw_tabs
from explorer.ui.train import jobs, request, result, sizes

page = Page("train", "Train", "Train a tokenizer on your own text, and see it beside the others.")
wanted, row = request.draw()
busy = jobs.is_running(result.JOB)
if (
    row.button("Train", type="primary", icon=":material/play_arrow:", disabled=busy or not wanted)
    and wanted
):
    with errors_shown():
        result.start(wanted)

with st.container(), errors_shown():  # Always there, so that the tabs keep their place.
    result.collect(wanted)
tabs = {result.TAB: result.draw, "Sweep over sizes": sizes.draw}
lines = draw_tabs(tabs, result.TABS, wanted, selection.tokenizers())
page.python(lambda: lines or "# Choose a corpus first.", without=result.made_by(lines))
