"""What each tokenizer gets wrong, and whether two are the same."""

from explorer.ui.audit import diff, findings, undertrained
from explorer.ui.page import Page
from explorer.ui.session import Value, selection
from explorer.ui.tabs import draw_tabs

page = Page(
    "audit",
    "Audit",
    "Find what a tokenizer loses or lets through, and whether a conversion changed anything.",
)
tokenizers = selection.require_tokenizers()

lines = draw_tabs(
    {"Findings": findings.draw, "Diff": diff.draw, "Under-trained": undertrained.draw},
    Value("audit.tab", ""),
    tokenizers,
)
page.python(lambda: lines)
