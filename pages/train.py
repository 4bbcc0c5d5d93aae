"""Train a tokenizer on your own text, and compare it at once."""

from explorer.ui.page import Page
from explorer.ui.session import selection
from explorer.ui.tabs import draw_tabs
from explorer.ui.train import request, result, sizes

page = Page("train", "Train", "Train a tokenizer on your own text, and see it beside the others.")
wanted, row = request.draw()
busy = result.TRAINING.is_running
if (
    row.button("Train", type="primary", icon=":material/play_arrow:", disabled=busy or not wanted)
    and wanted
):
    result.start(wanted)

result.show_progress(result.TRAINING, wanted)
result.show_progress(sizes.SWEEPING, wanted)
tabs = {result.TAB: result.draw, "Sweep over sizes": sizes.draw}
lines = draw_tabs(tabs, result.OPEN_TAB, wanted, selection.tokenizers())
page.python(lambda: lines or "# Choose a corpus first.", without=result.made_by(lines))
