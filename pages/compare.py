"""Several tokenizers cut the same text as it is typed."""

from explorer.ui import selection
from explorer.ui.compare import below, inputs, live, text
from explorer.ui.page import Page, quoted

draft = text.draft()  # Before the heading, so that its link has the latest text.
page = Page(
    "compare",
    "Compare",
    "Type, and see where each tokenizer cuts. Hover a token to find it in the others.",
)
tokenizers = selection.require_tokenizers()
options = inputs.draw(tokenizers)
draft.use(tokenizers, options)
live.draw()
below.draw()

arguments = "".join(f", {name}={value}" for name, value in options.items())
page.python(
    lambda: (
        f"text = {quoted(text.current())}\n"
        + below.python(f"explorer.compare(text, tokenizers{arguments})")
    ),
    without=draft.comparison().failures,
)
