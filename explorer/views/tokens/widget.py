"""The token view in Jupyter, with a text box that is live while a kernel runs."""

from typing import Any

import anywidget
from IPython.display import display

from explorer.analysis.comparison import Comparison
from explorer.views.tokens.draft import Draft
from explorer.views.tokens.html import embedded_html, new_id
from explorer.views.tokens.view import module, style


class TokenWidget(anywidget.AnyWidget):
    """It holds no state. A view asks for its data, so one with no kernel behind it draws nothing."""

    _esm = module("widget")
    _css = style()

    def __init__(self, comparison: Comparison, replaces: str) -> None:
        super().__init__()
        self._draft, self._replaces = Draft(comparison.text), replaces
        self._draft.use(comparison.tokenizers, comparison.options)
        self.on_msg(self._answer)

    def _answer(self, _: object, request: dict[str, Any], buffers: object) -> None:
        self.send({"id": request["id"], "replaces": self._replaces}, [self._draft.answer(request)])


def show(comparison: Any) -> None:
    """Two outputs: the widget, and a saved copy that the widget hides once it is running."""
    element_id = new_id()
    if comparison.options.get("pair") is None:  # One box cannot edit two texts.
        display(TokenWidget(comparison, element_id), exclude=["text/plain"])
    saved = {"text/html": embedded_html(comparison, element_id), "text/plain": repr(comparison)}
    display(saved, raw=True)
