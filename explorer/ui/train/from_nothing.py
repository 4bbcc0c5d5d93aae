"""Training a new tokenizer: the form, and the tabs under it."""

from explorer.ui.session import selection
from explorer.ui.tabs import draw_tabs
from explorer.ui.train import request, result, sizes


def draw() -> str:
    """Gives the Python that does the same."""
    wanted, row = request.draw()
    is_off = result.TRAINING.is_running or not wanted
    if (
        row.button("Train", type="primary", icon=":material/play_arrow:", disabled=is_off)
        and wanted
    ):
        result.start(wanted)
    result.show_progress(result.TRAINING, wanted)
    result.show_progress(sizes.SWEEPING, wanted)
    tabs = {result.TAB: result.draw, "Sweep over sizes": sizes.draw}
    return draw_tabs(tabs, result.OPEN_TAB, wanted, selection.tokenizers())
