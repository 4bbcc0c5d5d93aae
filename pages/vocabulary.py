"""What vocabularies hold, and what they share."""

from explorer.ui.page import Page
from explorer.ui.session import Value, selection
from explorer.ui.tabs import draw_tabs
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
lines += "\n\n" + draw_tabs(TABS, Value("vocabulary.tab", ""), tokenizers)
page.python(lambda: lines)
