"""Running a request, and showing the tokenizer that came of it."""

import io
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import streamlit as st

from explorer import limits
from explorer.analysis.comparison import Comparison
from explorer.corpus import measure
from explorer.progress import Progress
from explorer.tokenizer import Tokenizer
from explorer.training import split, train
from explorer.training.trainer import summary
from explorer.ui import selection
from explorer.ui.charts import show_chart
from explorer.ui.messages import caption, errors_shown, notice, plain
from explorer.ui.state import last_result
from explorer.ui.tables import download
from explorer.ui.token_view import show_tokens
from explorer.ui.train import jobs
from explorer.ui.train.request import Request
from explorer.views.corpus import ranking_chart
from explorer.views.token_view import panels_of
from explorer.views.training import standing

JOB = "train.job"
_RESULT = "train.result"


@dataclass(frozen=True, eq=False)
class Trained:
    tokenizer: Tokenizer
    held_out: dict[str, list[str]]


def start(request: Request) -> None:
    jobs.start(JOB, partial(_run, request, request.corpus()))


def draw(request: Request | None, others: Sequence[Tokenizer]) -> None:
    if trained := jobs.finished(JOB):
        with errors_shown():
            _adopt(trained)
    trained = st.session_state.get(_RESULT)
    if trained:
        _show(trained, others, "success")
    elif request and request.picked.is_sample and JOB not in st.session_state:
        with st.spinner("Training on the sample…"):
            example = last_result(
                "train.example", request.identity, partial(_run, request, request.corpus(), None)
            )
        _show(example, others, "info", " This is a preview: Train adds it to your tokenizers.")


def _run(request: Request, corpus: Any, progress: Progress | None) -> Trained:
    texts, held_out = split(corpus) if request.hold_out else (corpus, {})
    tokenizer = train(texts, request.kind, request.size, progress=progress, **request.options)
    return Trained(tokenizer, held_out)


def _adopt(trained: Trained) -> None:
    tokenizer = trained.tokenizer.renamed(selection.unused_name(trained.tokenizer.name))
    st.session_state[_RESULT] = replace(trained, tokenizer=tokenizer)
    selection.add(tokenizer.name, tokenizer)
    st.rerun()  # The sidebar is drawn already.


def _show(trained: Trained, selected: Sequence[Tokenizer], tone: Any, remark: str = "") -> None:
    ours = trained.tokenizer
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        notice(tone, summary(ours.origin.config["training"]) + remark)
        download(
            "Download the tokenizer", partial(_zipped, ours), f"{ours.name}.zip", "train.download"
        )
    if not trained.held_out:
        return
    # In the selection's order, so that each keeps its colour.
    everyone = list(
        {each.name: each for each in [*selected[: limits.TOKENIZERS - 1], ours]}.values()
    )
    among = [each.name for each in everyone]
    others = [each for each in everyone if each is not ours]
    report = last_result(
        "train.report", (trained, *others), lambda: measure(trained.held_out, everyone)
    )
    st.subheader("On held-out text", anchor=False)
    plain(standing(report, ours.name))
    show_chart(ranking_chart(report), "train.ranking")
    for name, failure in report.failures.items():
        caption(f"{name} is left out. {failure}")

    # The first line of a few groups, so that a corpus in several languages shows several.
    firsts = [texts[0].strip().split("\n")[0][:300] for texts in trained.held_out.values()]
    compared = Comparison("\n".join(firsts[:3]), [ours, *others[:3]])
    show_tokens("train.tokens", compared.text, panels_of(compared), among)


def _zipped(tokenizer: Tokenizer) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in tokenizer.files().items():
            archive.writestr(name, data)
    return buffer.getvalue()
