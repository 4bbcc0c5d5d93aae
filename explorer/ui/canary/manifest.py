"""Checking an uploaded manifest, or the example."""

import io

import streamlit as st

from explorer import assets, limits
from explorer.backends.canary.base import CanaryTokenizer
from explorer.prompts.formats import Format
from explorer.prompts.manifest_check import check_manifest
from explorer.prompts.manifest_report import ManifestReport
from explorer.ui.charts import show_chart
from explorer.ui.messages import caption, notice
from explorer.ui.state import kept, last_result
from explorer.ui.tables import downloads, show_table
from explorer.views.canary_manifest import length_chart, summary

_UPLOAD, _HELD = "canary.manifest.upload", "canary.manifest.held"
_EXAMPLE = "canary_manifest.jsonl"


def draw(tokenizer: CanaryTokenizer, form: Format) -> None:
    def hold() -> None:  # An uploader forgets its file when its tab closes.
        st.session_state[_HELD] = st.session_state[_UPLOAD]

    with st.container(horizontal=True, vertical_alignment="bottom"):
        most = limits.CORPUS_UPLOAD_BYTES // limits.MB
        st.file_uploader(
            "Manifest, in JSON Lines", max_upload_size=most, key=_UPLOAD, on_change=hold
        )
        text_field = st.text_input("text_field", width=130, **kept("canary.text_field", "text"))
        lang_field = st.text_input(
            "lang_field", width=130, **kept("canary.lang_field", "target_lang")
        )
    upload = st.session_state.get(_HELD)

    def check() -> ManifestReport:
        stream = io.BytesIO(upload.getvalue() if upload else assets.read(_EXAMPLE).encode())
        stream.name = upload.name if upload else "The example"
        with st.spinner("Checking…"):
            return check_manifest(
                tokenizer, stream, form.name, text_field=text_field, lang_field=lang_field
            )

    inputs = (tokenizer, form, upload and upload.file_id, text_field, lang_field)
    _report(last_result("canary.manifest", inputs, check))
    if not upload:
        with st.expander("The example's rows"):
            st.code(assets.read(_EXAMPLE), language="json", line_numbers=True)


def _report(report: ManifestReport) -> None:
    notice("warning" if report.findings else "success", summary(report))
    if report.findings:
        causes, findings = report.causes(), report.to_frame()
        sizes = causes.groupby("cause", sort=False)["rows"].sum()
        cause = st.pills(
            "Causes",
            list(sizes.index),
            format_func=lambda name: f"{name} · {sizes[name]:,}",
            label_visibility="collapsed",
            wrap=True,
        )
        columns = {"line": st.column_config.NumberColumn(width=50)}
        shown = findings[findings["cause"] == cause] if cause else findings
        show_table(shown, "canary.manifest.findings", column_config=columns)
        downloads(report.to_frame, "findings", "canary.manifest.download")
    if report.lengths:
        left, right = st.columns(2)
        with left:
            caption("Tokens and unknown tokens, by language")
            show_table(report.languages(), "canary.manifest.languages")
        with right:
            caption("Prompt lengths, answer included")
            show_chart(length_chart(report), "canary.manifest.lengths")
