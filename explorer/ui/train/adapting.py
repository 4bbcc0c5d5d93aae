"""Extending or pruning one of the chosen tokenizers."""

from collections.abc import Hashable, Sequence
from typing import Any

import streamlit as st

from explorer import limits
from explorer.analysis.comparison import Comparison
from explorer.core.tokenizer import Tokenizer
from explorer.corpus import sample
from explorer.training import Study
from explorer.ui.charts import show_chart
from explorer.ui.choosing import choose_tokenizer
from explorer.ui.corpus.source import pick_corpus
from explorer.ui.messages import Unfinished, caption, errors_shown, plain, toast
from explorer.ui.session import Held, Job, Value, between, last_result, widgets
from explorer.ui.tables import downloads, file_name, show_table
from explorer.ui.token_view import show_tokens
from explorer.ui.train import adopting
from explorer.ui.train.adaptation import EXTEND, PRUNE, Adaptation
from explorer.views.adapting import curve_chart, side_effects_table, verdict
from explorer.views.tokens.view import panels_of
from explorer.views.training import opening

_BASE = Value("train.base", "")
_SAMPLE_GROUP = {
    EXTEND: Value("train.extend_on", "Korean"),
    PRUNE: Value("train.prune_on", "English"),
}
_NEW_ENTRIES = Value("train.new_entries", 2000, between(1, limits.TRAINED_VOCABULARY))
_LANGUAGE = Value("train.new_language", "ko")
_SIZE = {EXTEND: Value("train.extended_size", 0), PRUNE: Value("train.pruned_size", 0)}
_EXCERPT_CHARACTERS = 200
_TELLING_CHARACTERS = 2000
_TINY = "So little text shows the method, not the result: most held-out words are new to it."
_EFFECTS = {
    "group": {"width": 100},
    "changed": st.column_config.NumberColumn("Documents changed", format="percent", width=140),
    "example": {"width": 150},
    "before": {"width": 310},
    "after": {"width": 310},
    "documents": None,
}


def _finished(result: tuple[Hashable, Study]) -> None:
    _STUDIES.set({**_STUDIES.get(), result[0]: result[1]})
    adopting.forget(result[0])
    toast("The curve is ready: choose a size on the Train page.")


_STUDIES: Held[dict[Hashable, Study]] = Held("train.studies", {})
"""By the form that asked for each, and shown only under that form."""
_WORK: Job[tuple[Hashable, Study]] = Job("train.adapting", "Adapting the vocabulary", _finished)


def draw(task: str, tokenizers: Sequence[Tokenizer]) -> str:
    """Gives the Python that does the same."""
    picked = pick_corpus("train")
    if not (
        able := [t for t in tokenizers if t.can_change_model or (task == EXTEND and t.by_language)]
    ):
        raise Unfinished("Add a BPE, Unigram or WordPiece tokenizer in the sidebar.")
    with st.container(horizontal=True, vertical_alignment="bottom", gap="small"):
        base = able[choose_tokenizer("Tokenizer", _BASE, [t.name for t in able], width=260)]
        group = None
        if picked and picked.is_sample:
            group = widgets.selectbox("Language", _SAMPLE_GROUP[task], sample(), width=160)
        options = _extension_options(base) if task == EXTEND else {}
        form = Adaptation(task, base, picked, group, options) if picked else None
        is_off = not form or _WORK.is_running
        if not group and st.button(task, type="primary", disabled=is_off) and form:
            _WORK.start(lambda progress: (form.identity, form.study(progress)), form.identity)
            st.rerun()  # Its button is drawn already, and must now be disabled.
    if not form:
        return ""
    size = None
    with form.picked.errors_shown():
        _WORK.result_for(form.identity)
        if group:
            with st.spinner("Working on the sample…"):
                study = last_result(f"train.{task}", form.identity, lambda: form.study(None))
            size = _show(study, form, tokenizers)
        elif form.identity in _STUDIES.get():
            size = _show(_STUDIES.get()[form.identity], form, tokenizers)
        elif not _WORK.run:
            st.caption(f"Press {task} to see what each size gains and costs on held-out text.")
    return form.python(tokenizers.index(base), size)


def _extension_options(base: Tokenizer) -> dict[str, Any]:
    most = widgets.number_input(
        "New entries, at most",
        _NEW_ENTRIES,
        min_value=1,
        max_value=limits.TRAINED_VOCABULARY,
        step=1000,
        width=190,
    )
    if not base.by_language:
        return {"n_tokens": most}
    code = widgets.text_input("Code of the new language", _LANGUAGE, width=190)
    return {"n_tokens": most, "lang": code.strip()}


def _show(study: Study, form: Adaptation, selected: Sequence[Tokenizer]) -> int | None:
    """Gives the size to make. None keeps all that the text needs."""
    answer, task = st.container(), form.task
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        label, sizes = "New entries" if task == EXTEND else "Entries kept", study.sizes[::-1]
        shown = {size: f"{label}: {size:,}" for size in sizes}
        size = widgets.selectbox(
            label,
            _SIZE[task],
            sizes,
            format_func=shown.get,
            label_visibility="collapsed",
            width=210,
        )
        to_make = None if task == PRUNE and size == sizes[0] else size
        adopting.draw(form, to_make)
    with errors_shown():
        adopting.MAKING.result_for(form.identity)
    adapted = last_result("train.adapted", (study, size), lambda: study.tokenizer(size))
    name = file_name(adapted.name)
    with answer:
        plain(verdict(study, size))
        held_out = sum(len(text) for texts in study.held_out.values() for text in texts)
        is_tiny = held_out < _TELLING_CHARACTERS
        if notes := [*study.notes, *([_TINY] if is_tiny else [])]:
            caption(" ".join(notes))
    show_chart(curve_chart(study, size), "train.curve", f"curve-{name}")

    text = opening(next(iter(study.held_out.values()))[0], _EXCERPT_CHARACTERS)
    compared = Comparison(text, [study.original, adapted])
    show_tokens(
        "train.adapted_tokens", compared.text, panels_of(compared), [t.name for t in selected]
    )

    st.subheader("What else changes", anchor=False)
    st.caption("A model has learned the old cuts. This is the built-in, model-written sample.")
    effects = last_result("train.side_effects", (study, size), lambda: study.side_effects(size))
    show_table(
        side_effects_table(effects),
        "train.side_effects",
        exact=("example", "before", "after"),
        column_config=_EFFECTS,
        height="content",
    )
    downloads(study.to_frame, f"curve-{name}", "train.curve_file")
    return to_make
