"""Several tokenizers cut the same text as it is typed."""

from explorer.ui.compare import details, inputs, live
from explorer.ui.page import Page
from explorer.ui.session import selection
from explorer.ui.snippets import quoted

page = Page(
    "compare",
    "Compare",
    "Type, and see where each tokenizer cuts. Hover a token to find it in the others.",
)
tokenizers = selection.require_tokenizers()
options = inputs.draw(tokenizers)
draft = live.draw(tokenizers, options)
lines = details.draw(draft)

arguments = "".join(f", {name}={value}" for name, value in options.items())
page.python(
    lambda: (
        f"text = {quoted(draft.text)}\n"
        f"comparison = explorer.compare(text, tokenizers{arguments})\n{lines}"
    ),
    without=draft.comparison().failures,
)
