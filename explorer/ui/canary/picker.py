"""Which Canary tokenizer the page shows: one from the sidebar, the released model, or the demo."""

from concurrent.futures import wait

import streamlit as st

from explorer.backends.canary.base import CanaryTokenizer
from explorer.loading import hub
from explorer.loading.spec import parse
from explorer.prompts.canary.formats import load_canary
from explorer.ui import selection
from explorer.ui.messages import caption, notice
from explorer.ui.selection import Choice
from explorer.ui.state import remembered
from explorer.views.palette import short_labels

RELEASED, DEMO = "nvidia/canary-1b-v2", "demo-canary"
_WAIT_SECONDS = 5
_PICKED, _PUBLIC, _SEEN, _DOWNLOAD = (
    f"canary.{key}" for key in ("picked", "tokenizer", "seen", "download")
)


def selected() -> dict[str, CanaryTokenizer]:
    return {t.name: t for t in selection.tokenizers() if isinstance(t, CanaryTokenizer)}


def pick() -> str:
    """A Canary tokenizer that is added in the sidebar comes to the front."""
    own = list(selected())
    names = list(dict.fromkeys([*own, RELEASED, DEMO]))
    linked, first_visit = remembered(_PUBLIC, ""), _SEEN not in st.session_state
    added = [name for name in own if name not in st.session_state.get(_SEEN, ())]
    if first_visit and linked in names:
        st.session_state[_PICKED] = linked
    elif added or st.session_state.get(_PICKED) not in names:
        st.session_state[_PICKED] = (added or names)[0]
    st.session_state[_SEEN] = own
    name = st.selectbox(
        "Canary tokenizer",
        names,
        format_func=short_labels(names).__getitem__,
        label_visibility="collapsed",
        width=230,
        key=_PICKED,
        persist_state="session",
    )
    public = [RELEASED, DEMO, *(c.name for c in selection.choices() if c.is_public)]
    st.session_state[_PUBLIC] = name if name in public else ""
    return name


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
    if choice is None or choice.is_public or choice.path:
        return f"explorer.load({tokenizer.name!r})"
    files = [file.name for file in choice.spec] if isinstance(choice.spec, list) else choice.name
    return f"explorer.load({files!r})  # Give the path of your copy."


def _released() -> CanaryTokenizer | None:
    if _DOWNLOAD not in st.session_state:
        if st.session_state.get(selection.WHY_OFFLINE) and not hub.is_cached(hub.Repo(RELEASED)):
            notice("info", "The Hugging Face Hub cannot be reached, so this is the demo.")
            return None
        st.session_state[_DOWNLOAD] = Choice(RELEASED, parse(RELEASED, local=False))
        with st.spinner("Loading canary-1b-v2…"):
            wait([st.session_state[_DOWNLOAD].loading], _WAIT_SECONDS)
    choice: Choice = st.session_state[_DOWNLOAD]
    if choice.tokenizer:
        return load_canary(choice.tokenizer)
    if choice.error:
        notice("info", f"This is the demo, as canary-1b-v2 did not load. {choice.error}")
        st.button("Load it again", on_click=st.session_state.pop, args=[_DOWNLOAD])
    else:
        _await(choice)
    return None


@st.fragment(run_every=0.5)
def _await(choice: Choice) -> None:
    if choice.loading.done():
        st.rerun()
    notice("info", "This is the demo, until canary-1b-v2 has loaded.")
