"""A report on the page: the answer, then the figures, then their evidence."""

from dataclasses import asdict
from functools import partial
from typing import Any

import streamlit as st

from explorer.corpus.report import Report
from explorer.corpus.settings import Settings
from explorer.ui.charts import show_chart
from explorer.ui.corpus import boundaries, evidence, robustness, running
from explorer.ui.corpus.export import export_menu
from explorer.ui.corpus.figures import pick_measure, show_figures
from explorer.ui.corpus.source import Picked
from explorer.ui.messages import caption, notice
from explorer.ui.session import Value, between, last_result, widgets
from explorer.ui.tables import file_name
from explorer.ui.tabs import draw_tabs
from explorer.views import corpus as charts
from explorer.views import printed
from explorer.views import report as views

_HEAT_MAP = "corpus.heat_map"
_PARALLEL = {"Only if that shows": None, "Yes": True, "No": False}
_HIGHEST_PRICE = 1e9
_LONGEST_CONTEXT = 100_000_000
_GROUP = Value("corpus.group", evidence.EVERY_GROUP)
_TAB = Value("corpus.tab", "")
_PRICE: Value[float | None] = Value("corpus.price", None, between(0, _HIGHEST_PRICE))
_BASE = Value("corpus.base", "")
_ARE_PARALLEL = Value("corpus.parallel", "Only if that shows")
_CONTEXT = Value("corpus.context", Settings.context, between(1, _LONGEST_CONTEXT))


def draw(picked: Picked, measured: Report) -> str:
    """Gives the Python for what is shown."""
    answer = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        group = evidence.pick_group(measured, _GROUP)
        changes = _settings(measured)
        inputs = (measured, *changes.values())
        report = last_result("corpus.report", inputs, lambda: measured.with_settings(**changes))
        st.space("stretch")
        export_menu(report, "report", group)
    with answer:
        for failure in report.failures.values():
            notice("warning", failure)
        notice("info", views.verdict(report, group))
        if warning := views.flattered(report):
            notice("warning", warning)
        if not picked.is_sample:
            caption(views.what_was_read(report))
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
    tabs = {name: partial(_with_evidence, panel) for name, panel in tabs.items()}
    tabs["Boundaries"] = partial(boundaries.draw, picked)
    tabs["Robustness"] = partial(robustness.draw, picked)
    return draw_tabs(tabs, _TAB, report, group) or python(picked, report, group)


def _with_evidence(panel: Any, report: Report, group: str | None) -> None:
    panel(report, group)
    evidence.draw(report)
    caption("\n".join(views.remarks(report)))


def python(picked: Picked | None, report: Report | None = None, group: str | None = None) -> str:
    given = asdict(report.settings).items() if report else {}.items()
    changed = "".join(
        f", {key}={value!r}" for key, value in given if value != getattr(Settings, key)
    )
    corpus = picked.python if picked else 'corpus = ["Your first text.", "Your second text."]'
    shown = "report.to_frame()" if group is None else f"report.rows_of({group!r})"
    return f"{corpus}\nreport = explorer.measure(corpus, tokenizers{changed})\n{shown}"


def _settings(report: Report) -> dict[str, Any]:
    price = widgets.number_input(
        "Price of a million tokens",
        _PRICE,
        min_value=0.0,
        max_value=_HIGHEST_PRICE,
        placeholder="Price per million tokens",
        label_visibility="collapsed",
        width=240,
    )
    with st.popover("Settings", icon=":material/tune:", type="tertiary"):
        base = widgets.selectbox(
            "Premiums are relative to",
            _BASE,
            ["", *report.groups],
            format_func=lambda group: group or f"Automatic: {report.base}",
        )
        question = "Are the groups translations, line for line?"
        parallel = widgets.selectbox(question, _ARE_PARALLEL, _PARALLEL)
        running.settings()
    return {
        "price": price,
        "context": _CONTEXT.get(),
        "base": base or None,
        "parallel": _PARALLEL[parallel],
    }


def _by_group(report: Report, _: str | None) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        measure = pick_measure(report, "corpus.measure", list(report.measures))
        caption("Click a cell to see its evidence below.")

    def picked(cell: dict[str, Any]) -> None:
        evidence.point_at(report, cell["tokenizer"], cell["group"])

    chart = last_result(_HEAT_MAP, (report, measure), lambda: charts.heat_map(report, measure))
    show_chart(chart, _HEAT_MAP, f"corpus-{measure}-by-group", picked)
    if len(report.groups) > charts.HEAT_MAP_GROUPS:
        caption(f"These are the first {charts.HEAT_MAP_GROUPS} groups. The exports have them all.")


def _lengths(report: Report, group: str | None) -> None:
    widgets.number_input(
        "Context length, in tokens",
        _CONTEXT,
        min_value=1,
        max_value=_LONGEST_CONTEXT,
        step=128,
        width=220,
    )
    _chart("lengths", charts.lengths_chart, report, group)
    _table(report, group, ("over_context", "length_p50", "length_p90", "length_p99", "length_max"))


def _frequency(report: Report, group: str | None) -> None:
    _chart("frequency", charts.rank_frequency_chart, report, group)
    of_use = ("renyi_efficiency_seen", "renyi_efficiency_vocabulary", "vocabulary_use")
    _table(report, group, ("shannon_entropy", "bigram_entropy", *of_use))


def _all_measures(report: Report, group: str | None) -> None:
    _table(report, group, tuple(report.measures))


def _table(report: Report, group: str | None, measures: tuple[str, ...]) -> None:
    shown = report, measures, group
    frame = last_result("corpus.table", shown, lambda: printed.long_frame(*shown, numeric=True))
    show_figures(frame, "corpus.measures_table")


def _chart(name: str, make: Any, report: Report, group: str | None) -> None:
    key = f"corpus.{name}_chart"
    show_chart(
        last_result(key, (report, group), lambda: make(report, group)),
        key,
        file_name("corpus", name, group),
    )
