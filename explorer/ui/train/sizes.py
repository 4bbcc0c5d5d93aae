"""The sweep over vocabulary sizes."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import partial

import streamlit as st

from explorer.analysis.pasted import parse_sizes
from explorer.core.tokenizer import Tokenizer
from explorer.support.progress import Progress
from explorer.training import Sweep, sweep
from explorer.training.trainer import TRAINERS
from explorer.ui.charts import show_chart
from explorer.ui.messages import caption, toast
from explorer.ui.session import (
    Held,
    Job,
    Value,
    last_result,
    selection,
    shelf,
    widgets,
)
from explorer.ui.tables import downloads, show_table
from explorer.ui.train.request import Request
from explorer.views.palette import short_labels
from explorer.views.training import sweep_chart

_SIZES = "1000 2000 4000 8000 16000 32000"
_SIZE_TO_KEEP = Value("train.size_to_keep", 0)
_COLUMNS = {
    "tokenizer": "Tokenizer",
    "size": st.column_config.NumberColumn("Size", format="localized"),
    "tokens": st.column_config.NumberColumn("Tokens", format="localized"),
    "bytes_per_token": st.column_config.NumberColumn("Bytes per token", format="%.3f"),
    "lost": st.column_config.NumberColumn("Lost text", format="percent"),
    "lossy": None,
    "trained": "From this sweep",
}


@dataclass(frozen=True)
class _Swept:
    form: Hashable
    sweep: Sweep


def _finished(swept: _Swept) -> None:
    _SWEEPS.set({**_SWEEPS.get(), swept.form: swept})
    toast("The sweep has ended. It is on the Train page.")


_SWEEPS: Held[dict[Hashable, _Swept]] = Held("train.sweeps", {})
"""By the form that asked for each, and shown only under that form."""
SWEEPING: Job[_Swept] = Job("train.sweeping", "The sweep", _finished)


def draw(request: Request | None, references: Sequence[Tokenizer]) -> str:
    """Gives the Python that makes the same sweep."""
    if not request or request.kind not in TRAINERS:
        st.caption(f"Choose a corpus and one of these kinds: {', '.join(TRAINERS)}.")
        return request.python() if request else ""
    usual = _SIZES
    if request.picked.is_sample:  # Its 13 scripts make a large alphabet, except in bytes.
        usual = "300 450 600 900 1200 1700" if request.kind == "byte-bpe" else "1500 1700 1900 2100"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        typed = widgets.text_input("Sizes", Value(f"train.sizes.{usual}", usual))
        asked = st.button("Sweep", icon=":material/show_chart:", disabled=SWEEPING.is_running)
    sizes = parse_sizes(typed)
    form = (request.picked.identity, request.kind, repr(request.options), *sorted(set(sizes)))
    work = partial(_run, form, request, sizes, references)
    if asked:
        SWEEPING.start(work, request.identity)
        st.rerun()  # Its button is drawn already, and must now be disabled.
    swept = _SWEEPS.get().get(form)
    if not swept and request.picked.is_sample and not SWEEPING.run:
        with st.spinner("Sweeping on the sample…"):
            swept = last_result("train.example_sweep", (form, *references), lambda: work(None))
    if swept:
        if (reached := max(swept.sweep.tokenizers)) < max(sizes):
            caption(f"The corpus gives only {reached:,} entries, so larger sizes come to that one.")
        if swept.sweep.left_out:
            caption(swept.sweep.left_out)
        _show(swept.sweep, references)
    else:
        st.caption(
            "Press Sweep to plot held-out bytes per token against size, with your tokenizers for "
            "reference."
        )
    return _python(request, sizes)


def _run(
    form: Hashable,
    request: Request,
    sizes: list[int],
    others: Sequence[Tokenizer],
    progress: Progress | None,
) -> _Swept:
    corpus, options = request.corpus(), request.options
    return _Swept(form, sweep(corpus, request.kind, sizes, others, progress=progress, **options))


def _python(request: Request, sizes: list[int]) -> str:
    arguments = "".join(f", {name}={value!r}" for name, value in request.options.items())
    return (
        f"from explorer.training import sweep\n{request.picked.python}\n"
        f"sweep(corpus, {request.kind!r}, {sizes}, tokenizers{arguments})"
    )


def _show(result: Sweep, references: Sequence[Tokenizer]) -> None:
    name = f"sweep-{result.kind}"
    show_chart(sweep_chart(result, [each.name for each in references]), "train.sweep_chart", name)
    frame = result.to_frame()
    frame["tokenizer"] = frame["tokenizer"].map(short_labels(frame["tokenizer"].tolist()))
    show_table(frame, "train.sweep_table", column_config=_COLUMNS, height="content")
    with st.container(horizontal=True, vertical_alignment="center"):
        size = widgets.selectbox(
            "Size to keep",
            _SIZE_TO_KEEP,
            result.tokenizers,
            label_visibility="collapsed",
            width=140,
        )
        if st.button("Add this size to your tokenizers", disabled=selection.is_full()):
            selection.adopt(shelf.keep(result.tokenizers[size]))
            st.rerun()
        st.space("stretch")
        downloads(result.to_frame, name, "train.sweep_file")
