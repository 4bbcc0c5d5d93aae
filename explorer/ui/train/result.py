"""Running a request, and showing the tokenizer that came of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import streamlit as st

from explorer import limits
from explorer.analysis.comparison import Comparison
from explorer.core.tokenizer import Tokenizer
from explorer.corpus import measure
from explorer.corpus.report import Report
from explorer.loading import zipped
from explorer.support.progress import Progress
from explorer.training import split, train
from explorer.training.trainer import summary
from explorer.ui import selection
from explorer.ui.charts import show_chart
from explorer.ui.corpus.figures import show_figures
from explorer.ui.messages import caption, notice, plain
from explorer.ui.state import last_result
from explorer.ui.tables import download, downloads
from explorer.ui.token_view import show_tokens
from explorer.ui.train import jobs
from explorer.ui.train.request import Request
from explorer.views.corpus import ranking_chart
from explorer.views.report import ranking
from explorer.views.tokens.view import panels_of
from explorer.views.training import standing

JOB = "train.job"
TABS, TAB = "train.tab", "Result"
_RESULT = "train.result"
_EXCERPT_CHARACTERS = 300


@dataclass(frozen=True, eq=False)
class Trained:
    tokenizer: Tokenizer
    held_out: dict[str, list[str]]
    python: str
    """What made it. The form may have changed since."""


def start(request: Request) -> None:
    st.session_state[TABS] = TAB  # Where the result will be.
    jobs.start(JOB, partial(_run, request, request.corpus()))


def collect(request: Request | None) -> None:
    """Show the training's progress, or add its tokenizer to the selection."""
    if trained := jobs.finished(JOB, request):
        _adopt(trained)


def draw(request: Request | None, others: Sequence[Tokenizer]) -> str:
    """Gives the Python that does the same."""
    if trained := st.session_state.get(_RESULT):
        if trained.tokenizer not in others:
            _offer(trained)
        _show(trained, others, "success")
        return trained.python
    idle = JOB not in st.session_state
    if idle and request and request.picked.is_sample:
        with st.spinner("Training on the sample…"):
            example = last_result(
                "train.example", request.identity, lambda: _run(request, request.corpus(), None)
            )
        _show(example, others, "info", " This is a preview: Train adds it to your tokenizers.")
    elif idle:
        first = "Press Train" if request else "Choose a corpus, then press Train"
        st.caption(f"{first}. The result joins your tokenizers, and is compared with them here.")
    return request.python() if request else ""


def made_by(lines: str) -> list[str]:
    """The name of the tokenizer that these lines train, which they need not load."""
    trained = st.session_state.get(_RESULT)
    return [trained.tokenizer.name] if trained and trained.python == lines else []


def _run(request: Request, corpus: Any, progress: Progress | None) -> Trained:
    texts, held_out = split(corpus) if request.hold_out else (corpus, {})
    tokenizer = train(texts, request.kind, request.size, progress=progress, **request.options)
    return Trained(tokenizer, held_out, request.python())


def _adopt(trained: Trained) -> None:
    tokenizer = trained.tokenizer.renamed(selection.unused_name(trained.tokenizer.name))
    st.session_state[_RESULT] = replace(trained, tokenizer=tokenizer)
    if not selection.is_full():
        selection.add(tokenizer.name, tokenizer)
        st.rerun()  # The sidebar is drawn already.


def _offer(trained: Trained) -> None:
    full = selection.is_full()
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button("Add it to your tokenizers", disabled=full):
            _adopt(trained)
        if full:
            caption(f"The sidebar holds {limits.TOKENIZERS} at most. Remove one there first.")


def _show(trained: Trained, selected: Sequence[Tokenizer], tone: Any, remark: str = "") -> None:
    ours = trained.tokenizer
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        notice(tone, summary(ours.origin.config["training"]) + remark)
        download(
            "Download the tokenizer",
            lambda: zipped.packed(ours.files()),
            f"{ours.name}.zip",
            "train.download",
        )
    if not trained.held_out:
        return
    # In the selection's order, so that each keeps its colour.
    everyone = list({each.name: each for each in [*selected, ours]}.values())
    if len(everyone) > limits.TOKENIZERS:
        caption(f"{everyone.pop(-2).name} is left out: at most {limits.TOKENIZERS} are compared.")
    report = last_result(
        "train.report", (trained, *everyone), lambda: measure(trained.held_out, everyone)
    )
    st.subheader("On held-out text", anchor=False)
    plain(standing(report, ours.name))
    show_chart(ranking_chart(report), "train.ranking")
    for name, failure in report.failures.items():
        caption(f"{name} is left out. {failure}")
    others = [each for each in report.tokenizers if each is not ours]
    compared = Comparison(_excerpt(trained, report), [ours, *others[:3]])
    among = [each.name for each in everyone]
    show_tokens("train.tokens", compared.text, panels_of(compared), among)
    show_figures(ranking(report, numeric=True), "train.table", height="content")
    downloads(report.to_frame, "held-out", "train.table_file")


def _telling_groups(ours: Tokenizer, report: Report) -> list[str]:
    """Those in which it does best, middling and worst against the others."""
    if ours.by_language:  # It cuts plain text in its first language.
        return report.groups[:1]
    tokens = report.to_frame().pivot(index="group", columns="tokenizer", values="tokens")
    shares = tokens.get(ours.name, 1) / tokens.sum(axis=1)
    order = shares.sort_values(kind="stable").index
    return sorted({order[0], order[len(order) // 2], order[-1]}, key=report.groups.index)


def _excerpt(trained: Trained, report: Report) -> str:
    """Some lines of a few groups."""
    groups = [trained.held_out[name] for name in _telling_groups(trained.tokenizer, report)]
    room = _EXCERPT_CHARACTERS // len(groups)
    starts = ("\n".join(text[:room] for text in texts[:10]).strip("\n") for texts in groups)
    return "\n".join(s if len(s) < room else s[:room].rsplit("\n", 1)[0] for s in starts)
