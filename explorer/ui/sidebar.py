"""The sidebar in which tokenizers are chosen, on every page."""

import weakref
from collections.abc import Callable
from functools import partial

import streamlit as st

from explorer import limits
from explorer.errors import ExplorerError
from explorer.loading import catalogue
from explorer.loading.files import File
from explorer.ui import access, details, selection
from explorer.ui.messages import escape, literal, notice
from explorer.ui.selection import Choice
from explorer.views.palette import colors, short_labels

_FIRST_WAIT_SECONDS = 2.0
_UPLOADS = "sidebar.uploads"


def draw() -> None:
    with st.sidebar:
        st.subheader("Tokenizers", anchor=False)
        _search()
        with st.container(gap="small"):
            # Wait once for each load, so that a slow one never delays a later click.
            waited = st.session_state.get("sidebar.waited", [])
            is_new = any(choice.loading not in waited for choice in selection.pending())
            selection.settle(_FIRST_WAIT_SECONDS if is_new else 0)
            st.session_state["sidebar.waited"] = [c.loading for c in selection.pending()]
            _list()
        st.pills("Sets", list(catalogue.SETS), key="sidebar.set", on_change=_choose_set, wrap=True)
        _upload()


def _search() -> None:
    def label(spec: str) -> str:
        entry = catalogue.ENTRIES.get(spec)
        return f"{entry.models}{' (gated)' * entry.gated} · {spec}" if entry else spec

    st.selectbox(
        "Add a tokenizer",
        list(catalogue.ENTRIES),
        index=None,
        format_func=label,
        accept_new_options=True,
        filter_mode="contains",
        placeholder="Add a model, Hub id or path"
        if access.paths_allowed()
        else "Add a model or Hub id",
        label_visibility="collapsed",
        key="sidebar.search",
        on_change=_add_typed,
    )
    if problem := st.session_state.pop(selection.PROBLEM, None):
        notice("error", problem)


def _add_typed() -> None:
    typed, st.session_state["sidebar.search"] = st.session_state["sidebar.search"], None
    try:
        if typed:
            spec = access.parse_spec(typed)
            selection.add(spec.text, spec)
    except ExplorerError as error:
        st.session_state[selection.PROBLEM] = str(error)


def _choose_set() -> None:
    name, st.session_state["sidebar.set"] = st.session_state["sidebar.set"], None
    if name:
        selection.choose(catalogue.SETS[name])


def _list() -> None:
    if why := st.session_state.get(selection.WHY_OFFLINE):
        notice("warning", why)
        st.button(
            "Try again",
            icon=":material/refresh:",
            on_click=selection.choose,
            args=[catalogue.DEFAULTS],
        )
    chosen = selection.choices()
    waiting = selection.pending()
    labels = short_labels([choice.name for choice in chosen])
    shades = colors([choice.name for choice in chosen if choice.tokenizer])
    for choice in chosen:
        # Streamlit keeps a widget's callback after the widget has gone, so none may own a choice.
        _row(weakref.proxy(choice), labels[choice.name], shades.get(choice.name, "#8591a355"))
    if waiting:
        _progress(waiting)


def _row(choice: Choice, label: str, color: str) -> None:
    tokenizer = choice.tokenizer
    status = details.one_line(tokenizer) if tokenizer else "Failed" if choice.error else "Loading…"
    key = f"te-choice-{choice.name}"
    with st.container(
        horizontal=True, wrap=False, gap="xsmall", vertical_alignment="center", key=key
    ):
        st.html(
            f'<div class="te-choice" style="--color: {color}" title="{escape(choice.name)}">'
            f"<b>{escape(label)}</b><small>{escape(status)}</small></div>"
        )
        if tokenizer:
            details.popover(choice, tokenizer)
        elif choice.error:
            _icon_button("refresh", "Reload", choice, lambda: choice.reload())
        _icon_button("close", "Remove", choice, partial(selection.remove, choice.name))
    if choice.error:
        notice("error", str(choice.error))
        if choice.options:
            st.button(
                "Reset its options",
                key=f"sidebar.reset.{choice.name}",
                on_click=details.reset,
                args=[choice],
            )


def _icon_button(icon: str, action: str, choice: Choice, on_click: Callable[[], None]) -> None:
    key = f"sidebar.{icon}.{choice.name}"
    label = f"{action} {literal(choice.name)}"  # For screen readers: the style sheet hides it.
    st.button(label, icon=f":material/{icon}:", type="tertiary", key=key, on_click=on_click)


@st.fragment(run_every=0.3)
def _progress(waiting: list[Choice]) -> None:
    if any(choice.loading.done() for choice in waiting):
        st.rerun()
    for choice in waiting:
        name, received, size = choice.download or (None, 0, None)
        amount = f": {literal(name)}, {received / limits.MB:.1f} MB" if name else ""
        st.progress(min(1, received / size) if size else 0, f"{literal(choice.name)}{amount}")


def _upload() -> None:
    key = f"sidebar.upload.{st.session_state.setdefault(_UPLOADS, 0)}"
    with st.expander("Upload a tokenizer", icon=":material/upload:"):
        uploads = st.file_uploader(
            "Tokenizer files",
            accept_multiple_files=True,
            max_upload_size=limits.TOKENIZER_FILE_BYTES // limits.MB,
            label_visibility="collapsed",
            key=key,
        )
        st.caption(
            "One tokenizer's files: tokenizer.json, a SentencePiece model, tiktoken ranks, "
            "vocab.json with merges.txt, vocab.txt, a .nemo or a zip. They stay in this tab."
        )
        st.button("Add", disabled=not uploads, type="primary", on_click=_add_uploads, args=[key])


def _add_uploads(key: str) -> None:
    try:
        files = [File(upload.name, upload.getvalue()) for upload in st.session_state[key]]
        main = next((file for file in files if not file.is_sidecar), files[0])
        selection.add(selection.unused_name(main.name), files)
        st.session_state[_UPLOADS] += 1  # A new key empties the uploader.
    except ExplorerError as error:
        st.session_state[selection.PROBLEM] = str(error)
