"""Which Canary tokenizer the page shows: one from the sidebar, the released model, or the demo."""

from concurrent.futures import wait

import streamlit as st

from explorer.backends.canary.base import CanaryTokenizer
from explorer.loading.sources import Repo, hub
from explorer.loading.spec import parse
from explorer.prompts.canary.formats import load_canary
from explorer.ui.messages import Unfinished, caption, notice
from explorer.ui.session import (
    Derived,
    Held,
    Value,
    selection,
    widgets,
)
from explorer.ui.session.choice import Choice
from explorer.ui.snippets import loading
from explorer.views.palette import short_labels

RELEASED, DEMO = "nvidia/canary-1b-v2", "demo-canary"
_WAIT_SECONDS = 5
_PUBLIC = Value("canary.tokenizer", "")
_OWN = Value("canary.own_tokenizer", "", linked=False)
"""In place of `_PUBLIC`, for one that no link may name."""
_LAST = Value("canary.last_tokenizer", "", linked=False)
_SEEN: Value[list[str]] = Value("canary.seen", [], linked=False)
_DOWNLOAD: Held[Choice | None] = Held("canary.download", None)


def selected() -> dict[str, CanaryTokenizer]:
    return {t.name: t for t in selection.tokenizers() if isinstance(t, CanaryTokenizer)}


def pick() -> str:
    """A Canary tokenizer that is added in the sidebar comes to the front."""
    own, chosen = list(selected()), selection.choices()
    names = list(dict.fromkeys([*own, RELEASED, DEMO]))
    private = [choice.name for choice in chosen if not choice.is_public]

    def choose(name: str) -> None:
        _LAST.set(name)
        _OWN.set(name if name in private else "")
        _PUBLIC.set("" if name in private else name)

    wanted = _PUBLIC.get() or _OWN.get()
    if wanted in (choice.name for choice in selection.pending()):
        raise Unfinished(f"{wanted} is still loading.")
    if wanted not in ("", _LAST.get()):  # From a link, whose other tokenizers are not new.
        _SEEN.set([choice.name for choice in chosen])
    added = [name for name in own if name not in _SEEN.get()]
    _SEEN.set([c.name for c in chosen if c.name in own or c.name in _SEEN.get()])
    choose(name := added[0] if added else wanted if wanted in names else names[0])
    return widgets.selectbox(
        "Canary tokenizer",
        Derived(_PUBLIC.key, name, choose),
        names,
        format_func=short_labels(names).__getitem__,
        label_visibility="collapsed",
        width=230,
    )


def load_picked(name: str) -> CanaryTokenizer:
    tokenizer = selected().get(name) or (_released() if name == RELEASED else None)
    tokenizer = tokenizer or load_canary(DEMO)
    if tokenizer.name == DEMO:
        caption(
            "demo-canary is a small demo, trained on this app's sample texts. Its ids are not a "
            "released model's. Add a .nemo in the sidebar to see your own."
        )
    return tokenizer


def as_python(tokenizer: CanaryTokenizer) -> str:
    choice = next((c for c in selection.choices() if c.tokenizer is tokenizer), None)
    return loading(choice) if choice else f"explorer.load({tokenizer.name!r})"


def _released() -> CanaryTokenizer | None:
    if not (choice := _DOWNLOAD.get()):
        if selection.OFFLINE.get() and not hub.is_cached(Repo(RELEASED)):
            notice("info", "The Hugging Face Hub cannot be reached, so this is the demo.")
            return None
        _DOWNLOAD.set(choice := Choice(RELEASED, parse(RELEASED, local=False)))
        with st.spinner("Loading canary-1b-v2…"):
            wait([choice.loading], _WAIT_SECONDS)
    if choice.tokenizer:
        return load_canary(choice.tokenizer)
    if choice.error:
        notice("info", f"This is the demo, as canary-1b-v2 did not load. {choice.error}")
        st.button("Load it again", on_click=_DOWNLOAD.reset)
    else:
        _await(choice)
    return None


@st.fragment(run_every=0.5)
def _await(choice: Choice) -> None:
    if choice.loading.done():
        st.rerun()
    notice("info", "This is the demo, until canary-1b-v2 has loaded.")
