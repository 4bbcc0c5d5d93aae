"""The under-trained tokens of a model whose tokenizer is in the sidebar."""

from collections.abc import Sequence
from pathlib import Path

import streamlit as st

from explorer.analysis.embeddings import (
    Embeddings,
    NoFootingError,
    Undertrained,
    choose_method,
    find_embeddings,
    known_unused,
    score,
)
from explorer.core.tokenizer import Tokenizer
from explorer.loading.sources import Repo
from explorer.loading.spec import Named
from explorer.support.progress import Progress
from explorer.ui.charts import show_chart
from explorer.ui.choosing import choose_tokenizer
from explorer.ui.messages import Unfinished, caption, errors_shown, notice, plain
from explorer.ui.session import Job, Value, last_result, selection, widgets
from explorer.ui.session.choice import Choice
from explorer.ui.tables import downloads, file_name, show_table
from explorer.views import undertrained as views

_EXAMPLE = "openai-community/gpt2"
_MODEL = Value("audit.model", "")
_LOOKING: Job[Embeddings] = Job("audit.looking", "Reading the headers")
_SCORING: Job[Undertrained] = Job("audit.scoring", "Scoring")


def draw(tokenizers: Sequence[Tokenizer]) -> str:
    """Gives the Python that does the same."""
    caption("Tokens that a model hardly saw in training can derail it. Its embeddings show which.")
    models = {
        c.name: (c, place) for c in selection.choices() if (place := _place(c)) and c.tokenizer
    }
    if not models:
        notice("info", "This needs a model. Add one from the Hub, or its folder, in the sidebar.")
        st.button("Add GPT-2", on_click=_add_example)
        return ""
    with st.container(horizontal=True, vertical_alignment="bottom", gap="small"):
        choice, place = [*models.values()][choose_tokenizer("Model", _MODEL, list(models))]
        with st.popover("Options", icon=":material/tune:"):
            named, tensor = _options(choice)
    tokenizer = choice.tokenizer
    _LOOKING.follow((tokenizer, tensor), lambda _: find_embeddings(place, tokenizer, tensor))
    if _LOOKING.has_failed:
        with errors_shown():
            _LOOKING.result()
        st.button("Look again", on_click=_LOOKING.forget)
        return ""
    if not (embeddings := _LOOKING.result()):
        return ""
    unused = embeddings.rows_named(named)
    try:
        _ask_or_show(embeddings, unused)
    except NoFootingError as reason:
        raise Unfinished(f"{reason} Unused ids go under Options.") from reason
    given = {"unused": unused, "tensor": tensor}
    options = "".join(f", {name}={value!r}" for name, value in given.items() if value)
    index = tokenizers.index(embeddings.tokenizer)
    return f"explorer.undertrained({str(place)!r}, tokenizers[{index}]{options}).candidates()"


def _place(choice: Choice) -> Repo | Path | None:
    """Where its model's weights would be."""
    if choice.path and not choice.is_shelved:
        return choice.path if choice.path.is_dir() else choice.path.parent
    target = choice.spec.target if isinstance(choice.spec, Named) else None
    return target if isinstance(target, Repo) else None


def _add_example() -> None:
    with errors_shown():
        selection.add_public(_EXAMPLE)


def _options(choice: Choice) -> tuple[str, str | None]:
    """They hold for one model only."""

    def ask(label: str, name: str, example: str) -> str:
        value = Value(f"audit.{name}.{choice.name}", "", linked=choice.is_public)
        return widgets.text_input(label, value, placeholder=example, width=340).strip()

    named = ask("Ids that training never saw", "unused", "Found in the files, or: 5, 100-200")
    return named, ask("Input embedding", "tensor", "Found by its name") or None


def _ask_or_show(embeddings: Embeddings, unused: list[int]) -> None:
    def work(progress: Progress) -> Undertrained:
        return score(choose_method(embeddings, unused), progress)

    inputs = (embeddings.tokenizer, embeddings.input.name, tuple(unused))
    is_started = _SCORING.run is not None and _SCORING.run.inputs == inputs
    if not is_started or _SCORING.has_failed:
        last_result("audit.footing", inputs, lambda: known_unused(embeddings, unused))
        plain(" ".join([views.cost(embeddings), *embeddings.mismatches]))
        st.button("Score the tokens", type="primary", on_click=_SCORING.start, args=[work, inputs])
    if is_started and (result := _SCORING.result()):
        _result(result)


def _result(result: Undertrained) -> None:
    notice("info", result.summary)
    caption(" ".join([*result.notes, views.CAUTION]))
    by_id, histogram, table = last_result(
        "audit.scores",
        result,
        lambda: (views.by_id_chart(result), views.histogram(result), views.candidates(result)),
    )
    with st.container(horizontal=True, gap="medium"):
        for chart, name in ((by_id, "scores-by-id"), (histogram, "scores")):
            with st.container(width=500):
                show_chart(chart, f"audit.{name}", file_name(name, result.name), width="stretch")
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        caption(
            "The least trained first. A token is often rare because a longer one takes its text. "
            "The files have every token's score."
        )
        downloads(result.to_frame, file_name("undertrained", result.name), "audit.scores_file")
    if len(table):
        columns = {
            "id": {"width": 70},
            "token": {"width": 220},
            "score": st.column_config.NumberColumn(format="%.4f", width=80),
            "part of": {"width": 520},
        }
        show_table(table, "audit.candidates", column_config=columns)
