"""The documents, words and characters behind a figure, each of which opens in Compare."""

import pandas as pd
import streamlit as st

from explorer.corpus.report import Report
from explorer.corpus.results import Results
from explorer.corpus.tallying.tokens import EXCERPT_CHARACTERS
from explorer.ui import reveal
from explorer.ui.choosing import choose_tokenizer
from explorer.ui.compare.text import open_in_compare
from explorer.ui.messages import caption
from explorer.ui.session import Value, widgets
from explorer.ui.tables import downloads, file_name, show_table
from explorer.views.palette import short_labels

_PLACE = "corpus-evidence"
EVERY_GROUP = ""
TOKENIZER = Value("corpus.evidence_tokenizer", "")
GROUP = Value("corpus.evidence_group", EVERY_GROUP)
KIND = Value("corpus.evidence_kind", "Worst documents")
# The table of each kind, and the column that Compare opens.
_KINDS = {
    "Worst documents": (Report.worst_documents, "text"),
    "Longest documents": (Report.longest_documents, "text"),
    "Fragmented words": (Report.fragmented_words, "word"),
    "Lost characters": (Report.lost_characters, "example"),
    "Commonest tokens": (Report.commonest_tokens, "bytes"),
}


def pick_group(report: Results, value: Value[str]) -> str | None:
    """None stands for all groups."""
    if len(report.groups) == 1:
        return None
    chosen = widgets.selectbox(
        "Group",
        value,
        [EVERY_GROUP, *report.groups],
        format_func=lambda group: group or "All groups",
        label_visibility="collapsed",
        width=180,
    )
    return chosen or None


def point_at(report: Report, label: str, group: str) -> None:
    """Show what is behind one cell of the heat map. Call it from a callback."""
    names = {short: name for name, short in short_labels(report.names).items()}
    if label in names and group in report.groups:
        lossy = report.ranking(group).set_index("tokenizer")["lossy_groups"][names[label]]
        kind = "Lost characters" if lossy else "Worst documents"
        TOKENIZER.set(names[label])
        GROUP.set(group)
        KIND.set(kind)
        reveal.ask(_PLACE)


def draw(report: Report) -> None:
    with reveal.container(_PLACE):
        _draw(report)


def _draw(report: Report) -> None:
    st.subheader("Evidence", anchor=False)
    with st.container(horizontal=True, vertical_alignment="center"):
        kind = widgets.selectbox("Evidence", KIND, _KINDS, label_visibility="collapsed", width=200)
        place = choose_tokenizer(
            "Evidence for", TOKENIZER, report.names, label_visibility="collapsed", width=260
        )
        name = report.names[place]
        group = pick_group(report, GROUP)
        find, column = _KINDS[kind]
        frame: pd.DataFrame = find(report, name, group)
        st.space("stretch")
        downloads(
            lambda: frame,
            file_name(kind.lower(), short_labels(report.names)[name], group),
            "corpus.evidence_file",
        )
    if frame.empty:
        caption(f"{name} has no {kind.lower()} here.")
        return
    shown = frame.drop(columns="group", errors="ignore") if len(report.groups) == 1 else frame
    if "source" in shown and (frame["source"] == frame["group"]).all():
        shown = shown.drop(columns="source")
    row = show_table(
        shown,
        "corpus.evidence_table",
        exact=("word", "character", "piece"),
        on_select="rerun",
        height=min(len(frame), 7) * 35 + 38,
        column_config={"bytes_per_token": st.column_config.NumberColumn(format="%.2f")},
    )
    cut = f" A document opens at its first {EXCERPT_CHARACTERS:,} characters."
    st.caption(f"Select a row to open it in Compare.{cut if column == 'text' else ''}")
    if row is not None:
        value = frame[column].iloc[row]
        open_in_compare(value.decode(errors="replace") if isinstance(value, bytes) else value)
