"""Checking an uploaded manifest, or the example."""

import io
import itertools
from typing import Any

import pandas as pd
import streamlit as st

from explorer import assets, limits
from explorer.backends.canary.base import CanaryTokenizer
from explorer.prompts.canary.formats import Format
from explorer.prompts.canary.manifest_check import check_manifest
from explorer.prompts.canary.manifest_report import ManifestReport
from explorer.ui.charts import show_chart
from explorer.ui.messages import caption, notice, plain
from explorer.ui.session import (
    Uploads,
    Value,
    last_result,
    widgets,
)
from explorer.ui.tables import downloads, file_name, show_table
from explorer.views.canary_manifest import length_chart, summary

_EXAMPLE = "canary_manifest.jsonl"
_LINE_CHARACTERS = 2000
_MARKS = {"error": "✕", "misread": "≠", "warning": "▲"}
_FINDINGS = {
    "line": {"width": 55, "pinned": True},
    "severity": {"width": 75, "pinned": True},
    "cause": {"width": 160, "pinned": True},
}
_LANGUAGES = {"rows_with_unknown": "In rows"}
_UPLOAD = Uploads("canary.manifest", limits.CORPUS_UPLOAD_BYTES, several=False)
_TEXT_FIELD = Value("canary.text_field", "text")
_LANG_FIELD = Value("canary.lang_field", "target_lang")
_CAUSE: Value[str | None] = Value("canary.cause", None)


def draw(tokenizer: CanaryTokenizer, form: Format) -> str:
    """Gives the Python that does the same."""

    with st.container(horizontal=True, vertical_alignment="bottom"):
        uploads = _UPLOAD.draw("Manifest, in JSON Lines")
        text_field = widgets.text_input("text_field", _TEXT_FIELD, width=130)
        lang_field = widgets.text_input("lang_field", _LANG_FIELD, width=130)
    upload = next(iter(uploads), None)

    data = upload.getvalue() if upload else assets.read(_EXAMPLE).encode()

    def check() -> ManifestReport:
        stream = io.BytesIO(data)
        stream.name = upload.name if upload else "The example"
        with st.spinner("Checking…"):
            return check_manifest(
                tokenizer, stream, form.name, text_field=text_field, lang_field=lang_field
            )

    inputs = (tokenizer, form, upload and upload.file_id, text_field, lang_field)
    _report(last_result("canary.manifest", inputs, check), data)
    if not upload:
        with st.expander("The example's rows"):
            st.code(assets.read(_EXAMPLE), language="json", line_numbers=True)
    path = repr(upload.name) if upload else f"ASSETS / {_EXAMPLE!r}"
    imports = "" if upload else "from explorer.assets import ASSETS\n"
    return (
        f"{imports}report = explorer.check_manifest(canary, {path}, {form.name!r}, "
        f"text_field={text_field!r}, lang_field={lang_field!r})\nreport.to_frame()"
    )


def _report(report: ManifestReport, data: bytes) -> None:
    flawed: Any = "error" if report.count("error") else "warning"
    notice(flawed if report.findings else "success", summary(report))
    if report.findings:
        causes, findings = last_result("canary.manifest.tables", report, lambda: _tables(report))
        marks = dict(zip(causes["cause"][::-1], causes["severity"][::-1].map(_MARKS), strict=True))
        sizes = causes.groupby("cause", sort=False)["rows"].sum()
        cause = widgets.pills(
            "Causes",
            _CAUSE,
            list(sizes.index),
            format_func=lambda name: f"{marks[name]} {name} · {sizes[name]:,}",
            label_visibility="collapsed",
            wrap=True,
        )
        shown = findings[findings["cause"] == cause] if cause else findings
        row = show_table(
            shown, "canary.manifest.findings", column_config=_FINDINGS, on_select="rerun"
        )
        line, detail = shown.iloc[row or 0][["line", "detail"]]
        plain(f"Line {line:,}: {detail}")
        text = last_result("canary.manifest.line", (report, line), lambda: _line(data, line))
        st.code(text, language="json", wrap_lines=True)
        with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
            st.caption("Choose a row of the table to read it in full.", width="stretch")
            name = file_name("findings", report.name, cause)
            downloads(lambda: shown.sort_index(), name, "canary.manifest.download")
    if report.lengths:
        caption("Tokens and unknown tokens, by language")
        show_table(report.languages(), "canary.manifest.languages", column_config=_LANGUAGES)
        caption("Prompt lengths, answer included")
        show_chart(length_chart(report), "canary.manifest.lengths", f"lengths-{report.name}")


def _tables(report: ManifestReport) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The gravest first: the severities are in alphabetical order."""
    return report.causes(), report.to_frame().sort_values("severity", kind="stable")


def _line(data: bytes, number: int) -> str:
    lines = io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", "backslashreplace")
    text = next(itertools.islice(lines, number - 1, None), "").rstrip("\n")
    return f"{text[:_LINE_CHARACTERS]}…" if len(text) > _LINE_CHARACTERS else text
