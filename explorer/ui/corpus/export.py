"""The Export menu, of any results."""

from functools import partial

import streamlit as st

from explorer.corpus.results import Results
from explorer.ui.session import Value, widgets
from explorer.ui.tables import download, file_name
from explorer.views import report_files

_LAYOUTS = {"wide": "Tokenizers across", "long": "Measures across"}


def export_menu(results: Results, kind: str, group: str | None = None) -> None:
    """`kind` tells one menu from another, and names its files."""
    chosen: Value[list[str]] = Value(f"corpus.export_{kind}", [])
    with st.popover(
        "Export", icon=":material/download:", type="tertiary", key=f"corpus.{kind}.menu"
    ):
        known = results.measures
        picked = widgets.multiselect(
            "Measures",
            chosen,
            known,
            format_func=lambda name: known[name].heading if name in known else name,
            placeholder="The main ones in tables, all in data",
            width=360,
        )
        measures = [name for name in picked if name in known]
        name = file_name("corpus", kind, group)

        def offer(style: str, **options: str) -> None:
            label, extension, write = report_files.FORMATS[style]
            data = partial(write, results, measures, group=group, **options)
            download(label, data, f"{name}.{extension}", f"corpus.{kind}.{extension}")

        layout = widgets.segmented(
            "Tables for print",
            Value(f"corpus.export_{kind}_layout", "wide"),
            _LAYOUTS,
            format_func=_LAYOUTS.get,
        )
        with st.container(horizontal=True, gap="medium"):
            for style in report_files.PRINTED:
                offer(style, layout=layout)
            for style in report_files.FORMATS:
                if style not in report_files.PRINTED:
                    offer(style)
