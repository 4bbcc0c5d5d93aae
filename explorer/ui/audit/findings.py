"""The audit of every chosen tokenizer, and one tokenizer's findings in full."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st

from explorer.analysis.auditing import Audit, Finding
from explorer.core.tokenizer import Tokenizer
from explorer.loading import other_reading
from explorer.ui import reveal
from explorer.ui.audit import shared
from explorer.ui.charts import show_chart
from explorer.ui.choosing import choose_tokenizer
from explorer.ui.compare.text import open_in_compare
from explorer.ui.messages import caption, errors_shown, escape, notice, plain
from explorer.ui.session import Job, Value, last_result, selection, widgets
from explorer.ui.tables import downloads, file_name, show_table
from explorer.ui.token_view import show_tokens
from explorer.views.audit import MARKS, audits_chart
from explorer.views.tokens.view import Panels

_AUDITING: Job[None] = Job("audit.auditing", "Auditing")
_OF = Value("audit.of", "")
_GRID, _FINDINGS = "audit.grid", "findings"
_EXAMPLE_CHARACTERS = 200


def draw(tokenizers: Sequence[Tokenizer]) -> str:
    """Gives the Python that does the same."""
    audits = shared.begun(tokenizers)

    def choose_clicked(cell: dict[str, Any]) -> None:
        _OF.set(audits[cell["column"]].name)
        reveal.ask(_FINDINGS)

    if len(audits) > 1:
        chart = last_result(_GRID, audits, lambda: audits_chart(audits))
        # A chart hears no second click on its chosen cell, so another choice brings a new chart.
        show_chart(chart, f"{_GRID}.{_OF.get()}", "audit", choose_clicked, width="stretch")
    with reveal.container(_FINDINGS):
        index = _choose(audits)
        _findings(tokenizers[index], audits[index])
    if any(audit.pending for audit in audits):
        _go_on(tuple(tokenizers), audits)
    return f"explorer.audit(tokenizers[{index}]).to_frame()"


def _go_on(tokenizers: tuple[Tokenizer, ...], shown: tuple[Audit, ...]) -> None:
    """The other checks start once the page is drawn, which they would slow down."""
    if not (run := _AUDITING.run) or run.inputs != tokenizers:
        _AUDITING.start(partial(shared.complete, tokenizers), tokenizers)
    _rerun_on_news(tokenizers, shown)


@st.fragment(run_every=0.7)
def _rerun_on_news(tokenizers: Sequence[Tokenizer], shown: tuple[Audit, ...]) -> None:
    if shared.begun(tokenizers) != shown:
        st.rerun()


def _choose(audits: Sequence[Audit]) -> int:
    """At first, one that has an error. That check runs first, so the choice does not jump about."""
    errors = [sum(each.severity == "error" for each in audit.findings) for audit in audits]
    names = [audit.name for audit in audits]
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        index = choose_tokenizer("Findings for", _OF, names, errors.index(max(errors)))
        # Streamlit drops a file that is being fetched if the page reruns meanwhile.
        if not any(audit.pending for audit in audits):
            downloads(audits[index].to_frame, file_name("audit", names[index]), "audit.file")
    return index


def _findings(tokenizer: Tokenizer, audit: Audit) -> None:
    plain(audit.summary)
    if audit.skipped:
        why = next(iter(audit.skipped.values()))
        notice("info", f"Not run: {', '.join(audit.skipped)}. {why}")
    for finding in audit.findings:
        _finding(tokenizer, finding)
    if audit.passed:
        caption(f"Nothing found by: {', '.join(audit.passed)}.")


def _finding(tokenizer: Tokenizer, finding: Finding) -> None:
    key = f"audit_finding.{tokenizer.name}.{finding.check}.{finding.title}"
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        st.container().html(
            f'<div class="te-notice te-{finding.severity}"><small>{MARKS[finding.severity]}</small>'
            f"&ensp;<b>{escape(finding.title)}</b><br>{escape(finding.detail)}</div>"
        )
        with st.container(gap=None, width=150):
            icon = ":material/compare_arrows:"
            opened = finding.view and st.button(
                "Open in Compare", key=f"{key}.open", icon=icon, type="tertiary"
            )
            details = widgets.toggle(
                "Evidence", Value(f"audit.evidence.{finding.check}.{finding.brief}", False)
            )
    if opened:
        with errors_shown():
            _open(tokenizer, finding)
    if details:
        _evidence(tokenizer, finding, key)


def _open(tokenizer: Tokenizer, finding: Finding) -> None:
    if finding.view == "other reading":
        selection.add_other_reading(tokenizer.name)
    as_text, decoded = finding.view == "as text", finding.view == "decoded"
    open_in_compare(finding.example, as_text=as_text, decoded=decoded)


def _evidence(tokenizer: Tokenizer, finding: Finding, key: str) -> None:
    if finding.view:
        example, parse_special = finding.example[:_EXAMPLE_CHARACTERS], finding.view != "as text"
        readings: list[Tokenizer | None] = [tokenizer]
        if finding.view == "other reading":
            readings.append(last_result("audit.other", tokenizer, lambda: other_reading(tokenizer)))
        cuts: Panels = {
            each.name: each.tokenize(example, parse_special=parse_special)
            for each in filter(None, readings)
        }
        show_tokens(f"audit_example.{key}", example, cuts)
    show_table(finding.to_frame(), f"{key}.table", exact=("text", "piece", "decoded"))
    downloads(finding.to_frame, file_name(finding.check, tokenizer.name), f"{key}.file")
