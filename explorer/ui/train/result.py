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
from explorer.loading.sources import zipped
from explorer.support.progress import Progress
from explorer.training import split, train
from explorer.training.fairness import Extent, extent, unseen
from explorer.training.records import summary
from explorer.ui.charts import show_chart
from explorer.ui.corpus.figures import show_figures
from explorer.ui.messages import caption, errors_shown, notice, plain
from explorer.ui.session import Held, Job, Value, last_result, overwrite, selection, shelf
from explorer.ui.session.shelf import Made
from explorer.ui.tables import download, downloads, file_name
from explorer.ui.token_view import show_tokens
from explorer.ui.train.request import Request
from explorer.views.corpus import ranking_chart
from explorer.views.report import ranking
from explorer.views.tokens.view import panels_of
from explorer.views.training import opening, standing

OPEN_TAB, TAB = Value("train.tab", ""), "Result"
_EXCERPT_CHARACTERS = 300


@dataclass(frozen=True, eq=False)
class Trained:
    made: Made
    extent: Extent
    held_out: dict[str, list[str]]
    python: str
    """What made it. The form may have changed since."""

    @property
    def tokenizer(self) -> Tokenizer:
        return self.made.tokenizer


def _adopt(trained: Trained) -> None:
    earlier = _RESULT.get()
    if earlier and not earlier.made.is_safe and not selection.has(earlier.made):
        overwrite(f"The training of {earlier.tokenizer.name}", {_RESULT: None})
    _RESULT.set(replace(trained, made=selection.adopt(trained.made)))


_RESULT: Held[Trained | None] = Held("train.result", None)
TRAINING: Job[Trained] = Job("train.training", "Training", _adopt)


def start(request: Request) -> None:
    def work(progress: Progress) -> Trained:
        trained = _run(request, progress)
        progress(1, 1)  # What was stopped at the last moment is not saved.
        return replace(trained, made=shelf.keep(trained.tokenizer))

    OPEN_TAB.set(TAB)  # Where the result will be.
    TRAINING.start(work, request.identity)
    st.rerun()  # Its button is drawn already, and must now be disabled.


def show_progress(job: Job[Any], request: Request | None) -> None:
    """Or why it ended without a result."""
    with st.container(), request.picked.errors_shown() if request else errors_shown():
        job.result_for(request and request.identity)


def draw(request: Request | None, others: Sequence[Tokenizer]) -> str:
    """Gives the Python that does the same."""
    if trained := _RESULT.get():
        if not selection.has(trained.made):
            _offer(trained)
        _show(trained, others, "success")
        return trained.python
    if not TRAINING.run and request and request.picked.is_sample:
        with st.spinner("Training on the sample…"):
            example = last_result("train.example", request.identity, partial(_run, request, None))
        _show(example, others, "info", " This is a preview: Train adds it to your tokenizers.")
    elif not TRAINING.run:
        first = "Press Train" if request else "Choose a corpus, then press Train"
        st.caption(f"{first}. The result joins your tokenizers, and is compared with them here.")
    return request.python() if request else ""


def made_by(lines: str) -> list[str]:
    """The name of the tokenizer that these lines train, which they need not load."""
    trained = _RESULT.get()
    return [trained.tokenizer.name] if trained and trained.python == lines else []


def _run(request: Request, progress: Progress | None) -> Trained:
    corpus = request.corpus()
    texts, held_out = split(corpus) if request.hold_out else (corpus, {})
    tokenizer = train(texts, request.kind, request.size, progress=progress, **request.options)
    return Trained(Made(tokenizer), extent(corpus if held_out else ()), held_out, request.python())


def _offer(trained: Trained) -> None:
    def add() -> None:
        made = trained.made if trained.made.is_safe else shelf.keep(trained.tokenizer)
        _RESULT.set(replace(trained, made=selection.adopt(made)))

    full = selection.is_full()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Add it to your tokenizers", disabled=full, on_click=add)
        if full:
            caption(f"The sidebar holds {limits.TOKENIZERS} at most. Remove one there first.")


def _show(trained: Trained, selected: Sequence[Tokenizer], tone: Any, remark: str = "") -> None:
    ours = trained.tokenizer
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        notice(tone, summary(ours.origin.config["training"]) + remark)
        download(
            "Download the tokenizer",
            lambda: zipped.packed(ours.files()),
            f"{file_name(ours.name)}.zip",
            "train.download",
        )
    if not trained.held_out:
        return
    among = [each.name for each in selected]
    selected, left_out = unseen(trained.extent, selected)
    # In the selection's order, so that each keeps its colour.
    everyone = list({each.name: each for each in [*selected, ours]}.values())
    if len(everyone) > limits.TOKENIZERS:
        caption(f"{everyone.pop(-2).name} is left out: at most {limits.TOKENIZERS} are compared.")
    report = last_result(
        "train.report", (trained, *everyone), lambda: measure(trained.held_out, everyone)
    )
    st.subheader("On held-out text", anchor=False)
    plain(standing(report, ours.name))
    show_chart(ranking_chart(report), "train.ranking", f"held-out-{ours.name}")
    if left_out:
        caption(left_out)
    for name, failure in report.failures.items():
        caption(f"{name} is left out. {failure}")
    others = [each for each in report.tokenizers if each is not ours]
    compared = Comparison(_excerpt(trained, report), [ours, *others[:3]])
    show_tokens("train.tokens", compared.text, panels_of(compared), among)
    show_figures(ranking(report, numeric=True), "train.table", height="content")
    downloads(report.to_frame, file_name("held-out", ours.name), "train.table_file")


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
    return "\n".join(opening("\n".join(texts[:10]), room) for texts in groups)
