"""What vocabularies hold, and what they share."""

from explorer.ui import selection
from explorer.ui.messages import errors_shown
from explorer.ui.page import Page
from explorer.ui.tabs import kept_tabs
from explorer.ui.vocabulary import browse, makeup, overlap, summary, word

TABS = {
    "Make-up": makeup.draw,
    "Browse": browse.draw,
    "Look up a word": word.draw,
    "Overlap": overlap.draw,
    "Changes": overlap.draw_changes,
}

page = Page(
    "vocabulary",
    "Vocabulary",
    "What each vocabulary holds and what they share, by the bytes that tokens stand for.",
)
tokenizers = selection.require_tokenizers()
lines = summary.draw(tokenizers)
tabs = kept_tabs(TABS, "vocabulary.tab")
for tab, draw in zip(tabs, TABS.values(), strict=True):
    if tab.open:
        with tab, errors_shown():
            lines += "\n\n" + draw(tokenizers)
page.python(lambda: lines)
