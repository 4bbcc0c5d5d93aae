"""A report on the page: the answer, then the figures, then their evidence."""

from dataclasses import asdict
from functools import partial
from typing import Any

import streamlit as st

from explorer.corpus.report import Report
from explorer.corpus.settings import Settings
from explorer.ui.charts import clicked, show_chart
from explorer.ui.corpus import evidence, running
from explorer.ui.corpus.figures import show_figures
from explorer.ui.corpus.source import Picked
from explorer.ui.messages import caption, notice
from explorer.ui.state import kept, last_result, remembered
from explorer.ui.tables import download
from explorer.ui.tabs import draw_tabs
from explorer.views import corpus as charts
from explorer.views import report as views
from explorer.views import report_files

_HEAT_MAP = "corpus.heat_map"
_PARALLEL = {"Judge by lengths": None, "Yes": True, "No": False}
_HIGHEST_PRICE = 1e9
_LONGEST_CONTEXT = 100_000_000


def draw(measured: Report) -> Report:
    """Gives the report under the page's settings."""
    answer = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        group = evidence.pick_group(measured, "corpus.group")
        changes = _settings(measured)
        inputs = (measured, *changes.values())
        report = last_result("corpus.report", inputs, lambda: measured.with_settings(**changes))
        st.space("stretch")
        with st.popover("Export", icon=":material/download:", type="tertiary"):
            for label, extension, write in report_files.FORMATS.values():
                download(
                    label, partial(write, report), f"report.{extension}", f"corpus.{extension}"
                )
    with answer:
        for failure in report.failures.values():
            notice("warning", failure)
        notice("info", views.verdict(report, group))
        _chart("ranking", charts.ranking_chart, report, group)
        ranking = last_result(
            "corpus.ranking", (report, group), lambda: views.ranking(report, group, numeric=True)
        )
        show_figures(ranking, "corpus.ranking_table", height="content")

    tabs: dict[str, Any] = {
        "Lengths": _lengths,
        "Rank and frequency": _frequency,
        "All measures": _all_measures,
    }
    tabs = ({"By group": _by_group} if len(report.groups) > 1 else {}) | tabs
    draw_tabs(tabs, "corpus.tab", report, group)
    evidence.draw(report)
    caption("\n".join(["Brackets hold 95% intervals.", *report.notes, views.engines(report)]))
    return report


def python(picked: Picked | None, report: Report | None) -> str:
    given = asdict(report.settings).items() if report else {}.items()
    changed = "".join(
        f", {key}={value!r}" for key, value in given if value != getattr(Settings, key)
    )
    corpus = picked.python if picked else 'corpus = ["Your first text.", "Your second text."]'
    return f"{corpus}\nreport = explorer.measure(corpus, tokenizers{changed})\nreport.to_frame()"


def _settings(report: Report) -> dict[str, Any]:
    _bounded("corpus.price", None, 0, _HIGHEST_PRICE)
    price = st.number_input(
        "Price of a million tokens",
        min_value=0.0,
        max_value=_HIGHEST_PRICE,
        value=None,
        placeholder="Price per million tokens",
        label_visibility="collapsed",
        width=240,
        **kept("corpus.price", None),
    )
    with st.popover("Settings", icon=":material/tune:", type="tertiary"):
        base = st.selectbox(
            "Premiums are relative to",
            ["", *report.groups],
            format_func=lambda group: group or f"Automatic: {report.base}",
            **kept("corpus.base", ""),
        )
        parallel = st.selectbox(
            "Are the groups translations, line for line?",
            _PARALLEL,
            **kept("corpus.parallel", "Judge by lengths"),
        )
        st.toggle(
            "Count continued words and round trips on every document",
            help="Much slower than the sample that is used otherwise.",
            **kept(running.EXACT, False),
        )
        st.button("Read the corpus again", icon=":material/refresh:", on_click=running.forget)
    context = _bounded("corpus.context", Settings.context, 1, _LONGEST_CONTEXT)
    return {
        "price": price,
        "context": context,
        "base": base or None,
        "parallel": _PARALLEL[parallel],
    }


def _bounded(key: str, default: Any, least: float, most: float) -> Any:
    """A number from a link can be anything, and its widget would raise."""
    value = remembered(key, default)
    if value is not None and not (isinstance(value, int | float) and least <= value <= most):
        st.session_state[key] = default
    return st.session_state[key]


def _by_group(report: Report, _: str | None) -> None:
    frame = report.to_frame()
    known = [measure for measure in views.MEASURES if frame[measure].notna().any()]
    default = charts.default_measure(report)
    with st.container(horizontal=True, vertical_alignment="center"):
        measure = st.selectbox(
            "Measure",
            sorted(known, key=lambda measure: measure != default),
            format_func=lambda measure: views.MEASURES[measure][0],
            label_visibility="collapsed",
            width=220,
            **kept("corpus.measure", default),
        )
        caption("Click a cell to see its evidence below.")

    def picked() -> None:
        if cell := clicked(st.session_state[_HEAT_MAP]):
            evidence.point_at(report, cell["tokenizer"], cell["group"])

    chart = last_result(_HEAT_MAP, (report, measure), lambda: charts.heat_map(report, measure))
    show_chart(chart, _HEAT_MAP, on_select=picked)
    if frame["lossy"].any():
        caption(views.LOSSY_NOTE)
    if len(report.groups) > charts.HEAT_MAP_GROUPS:
        caption(f"These are the first {charts.HEAT_MAP_GROUPS} groups. The exports have them all.")


def _lengths(report: Report, group: str | None) -> None:
    st.number_input(
        "Context length, in tokens",
        min_value=1,
        max_value=_LONGEST_CONTEXT,
        step=128,
        width=220,
        **kept("corpus.context", Settings.context),
    )
    _chart("lengths", charts.lengths_chart, report, group)
    _table(report, group, ("over_context", "length_p50", "length_p90", "length_p99", "length_max"))


def _frequency(report: Report, group: str | None) -> None:
    _chart("frequency", charts.rank_frequency_chart, report, group)
    of_use = ("renyi_efficiency_seen", "renyi_efficiency_vocabulary", "vocabulary_use")
    _table(report, group, ("shannon_entropy", "bigram_entropy", *of_use))


def _all_measures(report: Report, group: str | None) -> None:
    _table(report, group, tuple(views.MEASURES))


def _table(report: Report, group: str | None, measures: tuple[str, ...]) -> None:
    frame = last_result(
        "corpus.table", (report, measures), lambda: views.by_group(report, measures, numeric=True)
    )
    shown = frame if group is None else frame[frame["Group"] == group]
    show_figures(shown, "corpus.measures_table")
    if shown["Tokenizer"].str.endswith(views.LOSSY_MARK).any():
        caption(views.LOSSY_NOTE)


def _chart(name: str, make: Any, report: Report, group: str | None) -> None:
    key = f"corpus.{name}_chart"
    show_chart(last_result(key, (report, group), lambda: make(report, group)), key)
