"""The audit of every chosen tokenizer, and one tokenizer's findings in full."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from explorer.analysis.auditing import SEVERITIES, Audit, Finding, audit
from explorer.core.tokenizer import Tokenizer
from explorer.ui.charts import show_chart
from explorer.ui.choosing import choose_tokenizer
from explorer.ui.compare.text import compare_button
from explorer.ui.messages import caption, escape, notice, plain
from explorer.ui.session import (
    Held,
    Value,
    last_result,
    widgets,
)
from explorer.ui.tables import downloads, file_name, show_table
from explorer.ui.token_view import show_tokens
from explorer.views.audit import MARKS, audits_chart

_AUDITS: Held[dict[Tokenizer, Audit]] = Held("audit.results", {})
_OF = Value("audit.of", "")
_GRID = "audit.grid"
_EXAMPLE_CHARACTERS = 200


def draw(tokenizers: Sequence[Tokenizer]) -> str:
    """Gives the Python that does the same."""
    audits = _audits(tokenizers)

    # A chart hears no second click on its chosen cell, so another choice brings a new chart.
    key = f"{_GRID}.{_OF.get()}"

    def choose_clicked(cell: dict[str, Any]) -> None:
        _OF.set(audits[cell["column"]].name)

    if len(audits) > 1:
        chart = last_result(_GRID, tuple(audits), lambda: audits_chart(audits))
        show_chart(chart, key, "audit", choose_clicked, width="stretch")
    gravest = audits.index(max(audits, key=_gravity))
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        index = choose_tokenizer("Findings for", _OF, [a.name for a in audits], gravest)
        result = audits[index]
        downloads(result.to_frame, file_name("audit", result.name), "audit.file")
    plain(result.summary)
    if result.skipped:
        why = next(iter(result.skipped.values()))
        notice("info", f"Not run: {', '.join(result.skipped)}. {why}")
    for finding in result.findings:
        _finding(tokenizers[index], finding)
    if result.passed:
        caption(f"Nothing found by: {', '.join(result.passed)}.")
    return f"explorer.audit(tokenizers[{index}]).to_frame()"


def _audits(tokenizers: Sequence[Tokenizer]) -> list[Audit]:
    """Each is made once, and forgotten with its tokenizer."""
    done = {t: made for t, made in _AUDITS.get().items() if t in tokenizers}
    _AUDITS.set(done)
    with st.empty():
        for tokenizer in tokenizers:
            if tokenizer not in done:
                caption(f"Auditing {tokenizer.name}…")
                done[tokenizer] = audit(tokenizer)
        st.empty()
    return [done[tokenizer] for tokenizer in tokenizers]


def _gravity(result: Audit) -> list[int]:
    return [sum(f.severity == severity for f in result.findings) for severity in SEVERITIES]


def _finding(tokenizer: Tokenizer, finding: Finding) -> None:
    key = f"audit_finding.{tokenizer.name}.{finding.check}.{finding.title}"
    with st.container(horizontal=True, vertical_alignment="center", gap="small", wrap=False):
        st.container().html(
            f'<div class="te-notice te-{finding.severity}"><small>{MARKS[finding.severity]}</small>'
            f"&ensp;<b>{escape(finding.title)}</b><br>{escape(finding.detail)}</div>"
        )
        with st.container(gap=None, width=150):
            compare_button(finding.example, f"{key}.open")
            details = widgets.toggle(
                "Evidence", Value(f"audit.evidence.{finding.check}.{finding.brief}", False)
            )
    if details:
        example = finding.example[:_EXAMPLE_CHARACTERS]
        show_tokens("audit_example." + key, example, {tokenizer.name: tokenizer.tokenize(example)})
        exact = ("text", "piece", "decoded")
        show_table(finding.to_frame(), f"{key}.table", exact=exact)
        downloads(finding.to_frame, file_name(finding.check, tokenizer.name), f"{key}.file")
