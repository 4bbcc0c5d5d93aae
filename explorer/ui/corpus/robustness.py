"""What the corpus costs and loses in other forms."""

import streamlit as st

from explorer.corpus import robustness
from explorer.corpus.changing.changes import CHANGES
from explorer.corpus.changing.result import Robustness
from explorer.corpus.report import Report
from explorer.limits import MB
from explorer.support.progress import Progress
from explorer.ui.charts import show_chart
from explorer.ui.corpus import running
from explorer.ui.corpus.export import export_menu
from explorer.ui.corpus.figures import pick_measure
from explorer.ui.corpus.source import Picked
from explorer.ui.messages import caption, notice
from explorer.ui.session import Job, Value, last_result, widgets
from explorer.ui.tables import file_name
from explorer.views.report import verdict
from explorer.views.robustness import changes_chart

_EVERY_CHANGE = ""
_CHANGE = Value("corpus.change", _EVERY_CHANGE)
_CHANGING: Job[Robustness] = Job("corpus.changing", "Measuring")
_SAMPLE_BYTES = MB // 2


def draw(picked: Picked, report: Report, group: str | None) -> str:
    is_sampled = report.size > 2 * _SAMPLE_BYTES and not running.is_exact()

    def work(progress: Progress) -> Robustness:
        if not is_sampled:
            return robustness(picked.open(), report.tokenizers, progress=progress)
        result = robustness(report.sample(_SAMPLE_BYTES), report.tokenizers, progress=progress)
        return result.with_note("These figures are of a seeded sample of the corpus.")

    _CHANGING.follow((running.this_run(), is_sampled), work)
    if result := running.outcome(_CHANGING):
        _show(result, group)
    sample = f"explorer.measure(corpus, tokenizers).sample({_SAMPLE_BYTES:_})"
    call = f"explorer.robustness({sample if is_sampled else 'corpus'}, tokenizers)"
    return f"{picked.python}\nresult = {call}\nresult.to_frame()"


def _show(result: Robustness, group: str | None) -> None:
    for failure in result.failures.values():
        notice("warning", failure)
    notice("info", verdict(result, group))
    with st.container(horizontal=True, vertical_alignment="center"):
        measure = pick_measure(result, "corpus.robustness_measure", list(result.measures))
        change = _pick_change() if group is None and len(result.groups) > 1 else None
        st.space("stretch")
        export_menu(result, "robustness", group)
    key, shown = "corpus.robustness_chart", (result, group, change, measure)
    chart = last_result(key, shown, lambda: changes_chart(*shown))
    name = file_name("corpus-robustness", measure, change, group)
    show_chart(chart, key, name, lambda cell: _open_change(cell.get("change")))
    caption("\n".join(result.notes[1:]))


def _pick_change() -> str | None:
    def label(change: str) -> str:
        return f"{CHANGES[change].label}, by group" if change else "Every change"

    options = [_EVERY_CHANGE, *CHANGES]
    chosen = widgets.selectbox(
        "Change", _CHANGE, options, format_func=label, label_visibility="collapsed", width=260
    )
    return chosen or None


def _open_change(label: str | None) -> None:
    for name, change in CHANGES.items():
        if change.label == label:
            _CHANGE.set(name)
