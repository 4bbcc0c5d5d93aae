"""The sweep over vocabulary sizes."""

import re
from collections.abc import Sequence
from functools import partial

import streamlit as st

from explorer.analysis.pasted import parse_ids
from explorer.core.tokenizer import Tokenizer
from explorer.corpus import Corpus
from explorer.errors import ExplorerError
from explorer.support.progress import Progress
from explorer.training import Sweep, sweep
from explorer.training.trainer import TRAINERS
from explorer.ui import selection
from explorer.ui.charts import show_chart
from explorer.ui.messages import errors_shown
from explorer.ui.state import kept, last_result
from explorer.ui.tables import downloads, show_table
from explorer.ui.train import jobs
from explorer.ui.train.request import Request
from explorer.views.palette import short_labels
from explorer.views.training import sweep_chart

_SIZES = "1000 2000 4000 8000 16000 32000"
_JOB = "train.sweep_job"
_RESULT = "train.sweep_result"
_COLUMNS = {
    "tokenizer": "Tokenizer",
    "size": st.column_config.NumberColumn("Size", format="localized"),
    "tokens": st.column_config.NumberColumn("Tokens", format="localized"),
    "bytes_per_token": st.column_config.NumberColumn("Bytes per token", format="%.3f"),
    "lost": st.column_config.NumberColumn("Lost text", format="percent"),
    "lossy": None,
    "trained": "From this sweep",
}


def draw(request: Request | None, references: Sequence[Tokenizer]) -> str:
    """Gives the Python that makes the same sweep."""
    if not request or request.kind not in TRAINERS:
        st.caption(f"Choose a corpus and one of these kinds: {', '.join(TRAINERS)}.")
        return request.python() if request else ""
    usual = _SIZES
    if request.picked.is_sample:  # Its 13 scripts make a large alphabet, except in bytes.
        usual = "300 450 600 900 1200 1700" if request.kind == "byte-bpe" else "1500 1700 1900 2100"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        typed = st.text_input("Sizes", **kept(f"train.sizes.{usual}", usual))
        asked = st.button("Sweep", icon=":material/show_chart:", disabled=jobs.is_running(_JOB))
    sizes = _read_sizes(typed)
    with errors_shown():
        if asked:
            jobs.start(_JOB, partial(_run, request, request.corpus(), sizes, references))
        if swept := jobs.finished(_JOB, request):
            st.session_state[_RESULT] = swept
    swept = st.session_state.get(_RESULT)
    if not swept and request.picked.is_sample and _JOB not in st.session_state:
        with st.spinner("Sweeping on the sample…"):
            swept = last_result(
                "train.example_sweep",
                (request.identity, *sizes, *references),
                lambda: _run(request, request.corpus(), sizes, references, None),
            )
    if not swept:
        st.caption(
            "Press Sweep to plot held-out bytes per token against size, with your tokenizers for "
            "reference."
        )
        return _python(request, sizes)
    result, lines, largest = swept
    if (reached := max(result.tokenizers)) < largest:
        st.caption(f"The corpus gives only {reached:,} entries, so larger sizes come to that one.")
    _show(result, references)
    return lines


def _run(
    request: Request,
    corpus: Corpus,
    sizes: list[int],
    others: Sequence[Tokenizer],
    progress: Progress | None,
) -> tuple[Sweep, str, int]:
    """With its Python and the largest size asked for, as the form may change afterwards."""
    result = sweep(corpus, request.kind, sizes, others, progress=progress, **request.options)
    return result, _python(request, sizes), max(sizes)


def _python(request: Request, sizes: list[int]) -> str:
    arguments = "".join(f", {name}={value!r}" for name, value in request.options.items())
    return (
        f"from explorer.training import sweep\n{request.picked.python}\n"
        f"sweep(corpus, {request.kind!r}, {sizes}, tokenizers{arguments})"
    )


def _read_sizes(typed: str) -> list[int]:
    try:
        return parse_ids(re.sub(r"(?<=\d)[,_](?=000\b)", "", typed))
    except ExplorerError as error:
        raise ExplorerError("The sizes must be whole numbers, as in 1000 2000 4000.") from error


def _show(result: Sweep, references: Sequence[Tokenizer]) -> None:
    show_chart(sweep_chart(result, [each.name for each in references]), "train.sweep_chart")
    frame = result.to_frame()
    frame["tokenizer"] = frame["tokenizer"].map(short_labels(frame["tokenizer"].tolist()))
    show_table(frame, "train.sweep_table", column_config=_COLUMNS, height="content")
    with st.container(horizontal=True, vertical_alignment="center"):
        size = st.selectbox(
            "Size to keep", list(result.tokenizers), label_visibility="collapsed", width=140
        )
        if st.button("Add this size to your tokenizers"):
            tokenizer = result.tokenizers[size]
            selection.add(selection.unused_name(tokenizer.name), tokenizer)
            st.rerun()
        st.space("stretch")
        downloads(result.to_frame, "sweep", "train.sweep_file")
