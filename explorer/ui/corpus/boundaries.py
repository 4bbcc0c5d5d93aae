"""Where the cuts fall: against morphemes, a lexer's tokens, or groups of digits."""

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

import streamlit as st

from explorer import limits
from explorer.corpus import boundary_sample, score_boundaries
from explorer.corpus.boundaries.scores import BoundaryScores
from explorer.corpus.report import Report
from explorer.ui import reveal
from explorer.ui.charts import show_chart
from explorer.ui.choosing import choose_tokenizer
from explorer.ui.compare.text import compare_button
from explorer.ui.corpus import running
from explorer.ui.corpus.evidence import EVERY_GROUP, pick_group
from explorer.ui.corpus.export import export_menu
from explorer.ui.corpus.figures import pick_measure, show_figures
from explorer.ui.corpus.source import Picked, named_uploads, paths_in_python
from explorer.ui.messages import Unfinished, caption, notice
from explorer.ui.session import Job, Uploads, Value, last_result, widgets
from explorer.ui.tables import file_name, show_table
from explorer.views import boundaries as views
from explorer.views import printed
from explorer.views.corpus import heat_map
from explorer.views.palette import short_labels
from explorer.views.report import verdict

_AGAINST = Value("corpus.against", "morphemes")
_LEADING_SPACE = Value("corpus.leading_space", True)
_LANGUAGE = Value("corpus.language", "")
_TOKENIZER = Value("corpus.boundaries_tokenizer", "")
_GROUP = Value("corpus.boundaries_group", EVERY_GROUP)
_WORD_LISTS = Uploads("corpus.word_lists", limits.CORPUS_UPLOAD_BYTES)
_SCORING: Job[BoundaryScores] = Job("corpus.scoring", "Scoring")
_WORST = "corpus-worst-words"
_LINES_SHOWN = 10
_EXAMPLE = "Example"
_ABOUT_THE_EXAMPLE = {
    "morphemes": "The example is 150 model-labelled words. For a paper, use MorphScore's files: "
    "huggingface.co/datasets/catherinearnett/morphscore.",
    "code": "The example is three short model-written programs.",
    "digits": "The example is every number below 1,000, and 500 seeded ones of each other length.",
}


class _Source(NamedTuple):
    identity: Hashable
    open: Callable[[], Any]
    python: str
    """Lines that set `source`."""


def draw(picked: Picked, report: Report, _: str | None) -> str:
    row = st.container(horizontal=True, vertical_alignment="center", gap="medium")
    with row:
        kinds = list(_ABOUT_THE_EXAMPLE)
        against = widgets.segmented(
            "Against", _AGAINST, kinds, format_func=str.title, label_visibility="collapsed"
        )
        is_example = _is_example(picked, against)
        options: dict[str, Any] = {"exact": True} if running.is_exact() else {}
        if against != "code":
            spaced = widgets.toggle("After a space", _LEADING_SPACE, help="As in running text.")
            options = {} if spaced else {"leading_space": False}
        elif not is_example and (language := _language()):
            options["language"] = language
    source, tokenizers = (
        _example(against) if is_example else _own(picked, against),
        report.tokenizers,
    )
    _SCORING.follow(
        (source.identity, against, *options.items(), *tokenizers),
        lambda progress: score_boundaries(
            source.open(), tokenizers, against, progress=progress, **options
        ),
    )
    if scores := running.outcome(_SCORING):
        with row:
            st.space("stretch")
            export_menu(scores, against)
        _show(scores)
        about = [_ABOUT_THE_EXAMPLE[against]] if is_example else []
        caption("\n".join([*about, *scores.notes]))
    arguments = "".join(f", {name}={value!r}" for name, value in options.items())
    call = f"explorer.score_boundaries(source, tokenizers, against={against!r}{arguments})"
    return f"{source.python}\nscores = {call}\nscores.to_frame()"


def _is_example(picked: Picked, against: str) -> bool:
    """Morphemes need a list of their own. Code and numbers are found in the page's corpus."""
    if against != "morphemes" and picked.is_sample:
        return True
    own = "Your words" if against == "morphemes" else "Your corpus"
    source = Value(f"corpus.{against}_source", _EXAMPLE if against == "morphemes" else own)
    chosen = widgets.segmented("Source", source, [_EXAMPLE, own], label_visibility="collapsed")
    return chosen == _EXAMPLE


def _language() -> str:
    return widgets.text_input(
        "Language",
        _LANGUAGE,
        placeholder="Language, such as rust",
        label_visibility="collapsed",
        width=190,
    ).strip()


def _example(against: str) -> _Source:
    python = f"from explorer.corpus import boundary_sample\n\nsource = boundary_sample({against!r})"
    return _Source(_EXAMPLE, lambda: boundary_sample(against), python)


def _own(picked: Picked, against: str) -> _Source:
    if against != "morphemes":
        return _Source(running.this_run(), picked.open, f"{picked.python}\nsource = corpus")
    if not (files := _WORD_LISTS.draw("Word lists", label_visibility="collapsed")):
        raise Unfinished(
            "Upload MorphScore's files, or a table with the columns word and morphemes, "
            "such as “unfolded” and “un fold ed”. Each file is a group."
        )
    uploads = named_uploads(files)
    python = f"from pathlib import Path\n\nsource = {paths_in_python([u.name for u in uploads])}"
    return _Source(tuple(file.file_id for file in files), lambda: uploads, python)


def _show(scores: BoundaryScores) -> None:
    for failure in scores.failures.values():
        notice("warning", failure)
    notice("info", verdict(scores))
    offered = [name for name in scores.measures if name != "words"]
    measure = pick_measure(scores, f"corpus.{scores.against}_measure", offered)

    def point_at(cell: dict[str, Any]) -> None:
        names = {label: name for name, label in short_labels(scores.names).items()}
        if cell["tokenizer"] in names:
            _TOKENIZER.set(names[cell["tokenizer"]])
            _GROUP.set(cell["group"])
            reveal.ask(_WORST)

    key = "corpus.boundaries_chart"
    chart = last_result(key, (scores, measure), lambda: heat_map(scores, measure))
    show_chart(chart, key, file_name("corpus", scores.against, measure), point_at)
    with reveal.container(_WORST):
        _worst(scores, measure)
    with st.expander("Every figure, with its interval"):
        table = printed.long_frame(scores, list(scores.measures), numeric=True)
        show_figures(table, "corpus.boundaries_table", scores.measures)


def _worst(scores: BoundaryScores, measure: str) -> None:
    st.subheader("The worst cases", anchor=False)
    row = st.container(horizontal=True, vertical_alignment="center")
    with row:
        place = choose_tokenizer(
            "Worst cases for", _TOKENIZER, scores.names, label_visibility="collapsed", width=260
        )
        name, group = scores.names[place], pick_group(scores, _GROUP)
    most = _LINES_SHOWN if scores.against == "code" else None
    if examples := scores.examples(name, group, measure)[:most]:
        with row:
            st.space("stretch")
            between = "\n" if scores.against == "code" else " "
            text = between.join(each.text for _, each in examples)
            compare_button(text, "corpus.worst_words", as_text=True)
        st.html(views.drawn(scores, examples))
        caption(views.KEY)
    else:
        caption("Nothing here lowers this measure.")
    if measure == "cut_alike":
        share = st.column_config.NumberColumn(format="percent")
        patterns = scores.digit_patterns(name, group)
        show_table(patterns, "corpus.digit_patterns", column_config={"share": share}, height=250)
