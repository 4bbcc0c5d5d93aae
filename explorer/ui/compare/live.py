"""The token view. Its edits go to `edits.py`; a pause or a click reruns the page."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from explorer.core.tokenizer import Tokenizer
from explorer.ui import token_view
from explorer.ui.compare import edits, why
from explorer.ui.compare.text import TEXT
from explorer.ui.session import Value, workspace
from explorer.views.tokens.draft import Draft, Store
from explorer.views.tokens.view import are_settings

SETTINGS: Value[dict[str, Any]] = Value("compare.view", {}, are_settings)


def draw(tokenizers: Sequence[Tokenizer], options: Mapping[str, bool]) -> Draft:
    draft = workspace.on_screen("compare.draft", _new_draft)
    draft.use(tokenizers, options)
    draft.show(SETTINGS.get())

    def changed(settings: dict[str, Any]) -> None:
        SETTINGS.set(settings)
        draft.show(SETTINGS.get(), is_shown=True)

    token_view.mount(
        "compare.tokens",
        draft.answer({}),
        pause=lambda _: None,
        select=lambda chosen: why.choose(draft.comparison(), chosen["tokenizer"], chosen["token"]),
        settings=changed,
    )
    return draft


def _new_draft() -> Draft:
    own = workspace.current()
    store = Store(partial(TEXT.get, own), partial(TEXT.set, workspace=own))
    return edits.listen(Draft(TEXT.get(), selectable=True, store=store))
