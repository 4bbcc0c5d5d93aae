"""Train a tokenizer on your own text, and compare it at once."""

import streamlit as st

from explorer.ui import selection
from explorer.ui.messages import errors_shown
from explorer.ui.page import Page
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

sweep_line = ""
one, many = st.tabs(["Result", "Sweep over sizes"], key="train.tab", on_change="rerun")
with one, errors_shown():
    result.draw(wanted, selection.tokenizers())
if many.open:
    with many, errors_shown():
        sweep_line = sizes.draw(wanted, selection.tokenizers())

page.python(lambda: f"{wanted.python()}\n{sweep_line}" if wanted else "# Choose a corpus first.")
