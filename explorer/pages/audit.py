"""What each tokenizer gets wrong, and whether two are the same."""

from explorer.ui import selection
from explorer.ui.audit import findings, pair
from explorer.ui.page import Page
from explorer.ui.tabs import kept_tabs

page = Page(
    "audit",
    "Audit",
    "Find what a tokenizer loses or lets through, and whether a conversion changed anything.",
)
tokenizers = selection.require_tokenizers()

findings_tab, diff_tab = kept_tabs(["Findings", "Diff"], "audit.tab")
with diff_tab if diff_tab.open else findings_tab:
    lines = (pair if diff_tab.open else findings).draw(tokenizers)
page.python(lambda: lines)
