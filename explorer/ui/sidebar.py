"""The sidebar in which tokenizers are chosen, on every page."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import streamlit as st

from explorer import limits
from explorer.errors import ExplorerError, OptionError
from explorer.loading import catalogue
from explorer.loading.gathering import from_stream
from explorer.loading.spec import Named
from explorer.support.wording import counted
from explorer.ui import access, details
from explorer.ui.messages import caption, escape, literal, notice
from explorer.ui.session import Held, Uploads, jobs, selection, shelf, visit, widgets, workspace
from explorer.ui.session.choice import Choice
from explorer.views.palette import colors, short_labels

_FIRST_WAIT_SECONDS = 2.0
_COMPARE_WAIT_SECONDS = 0.2
"""Compare draws each panel as it comes. Other pages would start their work anew for each."""
_UPLOADS = Uploads("sidebar.upload", limits.CORPUS_UPLOAD_BYTES)
_DELETING = Held("sidebar.deleting", "")


def draw(page: str) -> None:
    with st.sidebar:
        st.subheader("Tokenizers", anchor=False)
        _search()
        with st.container(gap="small"):
            _wait_for_new(_COMPARE_WAIT_SECONDS if page == "compare" else _FIRST_WAIT_SECONDS)
            for problem in selection.PROBLEMS.get():
                notice("error", problem)
            selection.PROBLEMS.reset()
            _list()
            for run in jobs.runs(workspace.current()):
                if run.is_running and run.job.deliver and not run.job.key.startswith(f"{page}."):
                    run.job.show_progress("sidebar")
        choose = widgets.command("sidebar.set", lambda name: selection.choose(catalogue.SETS[name]))
        st.pills("Sets", list(catalogue.SETS), wrap=True, **choose)
        _upload()
        with st.container():
            _shelf()
            _start_afresh()


def _wait_for_new(seconds: float) -> None:
    """Wait once for each load, so that a slow one never delays a later click."""
    waited: list[object] = workspace.on_screen("sidebar.waited", list)
    is_new = any(choice.loading not in waited for choice in selection.pending())
    selection.settle(seconds if is_new else 0)
    waited[:] = [choice.loading for choice in selection.pending()]


@contextmanager
def _reported() -> Iterator[None]:
    try:
        yield
    except ExplorerError as error:
        selection.report(str(error))


def _search() -> None:
    def label(spec: str) -> str:
        entry = catalogue.ENTRIES.get(spec)
        if not entry:
            return spec
        return f"{entry.models} (gated) · {spec}" if entry.gated else f"{entry.models} · {spec}"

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
        **widgets.command("sidebar.search", _add_typed),
    )


@_reported()
def _add_typed(typed: str) -> None:
    spec = access.parse_spec(typed)
    if spec.text not in (choice.typed for choice in selection.choices() if not choice.error):
        selection.add(spec.text, spec)


def _list() -> None:
    if selection.OFFLINE.get():
        notice(
            "warning",
            "The Hugging Face Hub cannot be reached, so these are the small built-in tokenizers.",
        )
        st.button("Try again", icon=":material/refresh:", on_click=selection.try_defaults_again)
    chosen = selection.choices()
    waiting = selection.pending()
    labels = short_labels([choice.name for choice in chosen])
    shades = colors([choice.name for choice in chosen if choice.tokenizer])
    for choice in chosen:
        _row(choice, labels[choice.name], shades.get(choice.name, "#8591a355"))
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
        # Streamlit keeps a widget's callback after the widget has gone, so none may own a choice.
        if tokenizer:
            details.popover(choice, tokenizer)
        elif choice.error and choice.spec is not None:
            again = partial(selection.configure, choice.name, choice.options)
            _icon_button("refresh", "Reload", choice.name, again)
        _icon_button("close", "Remove", choice.name, partial(selection.remove, choice.name))
    if choice.error:
        notice("error", str(choice.error))
        if isinstance(choice.error, OptionError) and choice.error.option:
            details.ask_for_option(choice, choice.error)
        details.reset_button(choice)


def _icon_button(icon: str, action: str, name: str, on_click: Callable[[], None]) -> None:
    key = f"sidebar.{icon}.{name}"
    label = f"{action} {literal(name)}"  # For screen readers: the style sheet hides it.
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
    with st.expander("Upload a tokenizer", icon=":material/upload:"):
        uploads = _UPLOADS.draw("Tokenizer files", label_visibility="collapsed")
        st.button("Add", disabled=not uploads, type="primary", on_click=_add_uploads)
        larger = "its path" if access.paths_allowed() else "its Hub id"
        st.caption(
            "One tokenizer's files: tokenizer.json, a SentencePiece model, tiktoken ranks, "
            "tekken.json, vocab.json with merges.txt, vocab.txt, a GGUF, a .nemo or a zip. "
            f"A .nemo or GGUF that is too large to upload works by {larger}: type that above."
        )


@_reported()
def _add_uploads() -> None:
    if files := [
        from_stream(upload.name, io.BytesIO(upload.getvalue())) for upload in _UPLOADS.get()
    ]:
        main = next((file for file in files if not file.is_sidecar), files[0])
        selection.add(selection.unused_name(main.name), files)
        _UPLOADS.clear()


def _shelf() -> None:
    if not (folders := shelf.folders()):
        return
    chosen = [choice.name for choice in selection.choices() if choice.is_shelved]
    with st.expander("Trained here", icon=":material/inventory_2:"):
        for name, folder in folders.items():
            with st.container(
                horizontal=True,
                wrap=False,
                gap="xsmall",
                vertical_alignment="center",
                key=f"te-choice-shelf-{name}",
            ):
                st.html(f'<div class="te-line"><b>{escape(name)}</b></div>')
                if name not in chosen:
                    add = partial(_reported()(selection.add), name, Named(name, folder))
                    _icon_button("add", "Add", name, add)
                _icon_button("delete", "Delete", name, partial(_DELETING.set, name))
            if _DELETING.get() == name:
                with st.container(horizontal=True):
                    st.button("Delete for good", type="primary", on_click=_delete, args=[name])
                    st.button("Keep it", on_click=_DELETING.set, args=[""])
        caption(f"Saved in {shelf.location()}")


@_reported()
def _delete(name: str) -> None:
    _DELETING.reset()
    shelf.delete(name)
    if any(choice.is_shelved and choice.name == name for choice in selection.choices()):
        selection.remove(name)


def _start_afresh() -> None:
    with st.popover("Start afresh", icon=":material/restart_alt:", type="tertiary"):
        saved = len(shelf.folders())
        kept = (
            f" Your data folder keeps its {counted(saved, 'trained tokenizer')}." if saved else ""
        )
        st.caption(f"This tab forgets its text, tokenizers, uploads and results.{kept}", width=260)
        st.button("Forget them", type="primary", on_click=visit.start_afresh)
