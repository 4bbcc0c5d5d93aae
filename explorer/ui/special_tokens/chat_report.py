"""The check of chat data: its totals, the rows to look at, and one row's tokens."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from explorer.prompts.chat_data.report import ChatReport
from explorer.ui.charts import show_chart
from explorer.ui.choosing import choose_tokenizer
from explorer.ui.messages import caption, errors_shown, notice
from explorer.ui.session import Value, last_result, widgets
from explorer.ui.special_tokens import chat
from explorer.ui.tables import downloads, show_table
from explorer.views import chat_data as views

_CAUSE = Value("special_tokens.cause", "")
_ROW_OF = Value("special_tokens.row_of", "")
_MOST_ROWS_SHOWN = 8
_ROWS = {"line": {"width": 60, "pinned": True}, "cause": {"width": 170, "pinned": True}}
_TOTALS = {
    "Counted": "The rows that are conversations, and that the template takes.",
    "Template": "The share of the tokens that the template adds.",
    "Loss tokens": "What the assistant must generate, before the context cuts any.",
    "Cut": "The share of the conversations that are longer than the context.",
    "No loss": "Conversations with no loss token within the context.",
}


def draw(report: ChatReport, selection: Sequence[str], remarks: Sequence[str]) -> None:
    verdict, totals, notes, rows = last_result(
        "special.chat_report",
        report,
        lambda: (
            views.verdict(report),
            views.totals(report),
            views.notes(report),
            views.rows_to_look_at(report),
        ),
    )
    for failure in report.failures.values():
        notice("error", failure)
    notice("warning" if len(rows) else "success", verdict)
    columns = {
        name: {"alignment": "right", "help": _TOTALS.get(name)} for name in totals.columns[1:]
    }
    show_table(totals, "special_tokens.chat_totals", column_config=columns, height="content")
    for note in (*remarks, *notes):
        caption(note)
    with st.expander("Lengths, and downloads"):
        chart = last_result(
            "special.chat_lengths",
            (report, *selection),
            lambda: views.length_chart(report, selection),
        )
        show_chart(chart, "special_tokens.chat_lengths", "chat-lengths")
        for label, name, frame in (
            ("Totals", "chat-totals", report.to_frame),
            ("Findings", "chat-findings", report.findings_frame),
            ("Every row", "chat-rows", report.conversations),
        ):
            with st.container(horizontal=True, vertical_alignment="center"):
                st.caption(label, width=80)
                downloads(frame, name, f"special_tokens.{name}")
    _row(report, _choose_row(report, rows) if len(rows) else _first_row(report))


def _first_row(report: ChatReport) -> dict:
    """A table's is not on line 1."""
    return last_result(
        "special.first_row",
        report,
        lambda: report.conversations().iloc[0][["source", "line"]].to_dict(),
    )


def _choose_row(report: ChatReport, rows: pd.DataFrame) -> dict:
    sizes = rows["cause"].value_counts(sort=False)
    cause = widgets.pills(
        "Rows to look at", _CAUSE, sizes.index, format_func=lambda name: f"{name} · {sizes[name]:,}"
    )
    rows = rows[rows["cause"] == cause] if cause else rows
    shown = rows.assign(tokenizer=views.names_of(report, rows))
    chosen = show_table(
        shown if len(report.names) > 1 else shown.drop(columns="tokenizer"),
        "special_tokens.chat_rows",
        column_config=_ROWS,
        on_select="rerun",
        height="content" if len(rows) <= _MOST_ROWS_SHOWN else 38 + 35 * _MOST_ROWS_SHOWN,
    )
    return rows.iloc[chosen or 0].to_dict()


def _row(report: ChatReport, chosen: dict) -> None:
    """The table's row, or any other by its line."""
    first = int(chosen["line"])
    key = (
        f"special.row.{chosen.get('source')}.{first}"  # Choosing in the table starts these afresh.
    )
    controls = st.container(horizontal=True, vertical_alignment="bottom", gap="medium")
    with controls:
        source, name = chosen.get("source", report.sources[0]), report.names[0]
        if len(report.sources) > 1:
            place = report.sources.index(source)
            source = st.selectbox("File", report.sources, place, key=f"{key}.file", width=220)
        line = st.number_input("Line", 1, value=first, key=f"{key}.line", width=150)
        if len(report.names) > 1:
            usual = report.names.index(chosen.get("tokenizer", report.names)[0])
            name = report.names[
                choose_tokenizer("Tokens of", _ROW_OF, report.names, usual, width=260)
            ]
    with errors_shown():
        row = (report, source, line)
        found = last_result("special.chat_row", row, lambda: report.chat(line, source))
        opened = {"messages": found.messages, **found.variables}
        with errors_shown():  # A row that the template refuses can still be edited.
            prompt = last_result("special.row", (*row, name), lambda: report.prompt_of(found, name))
            chat.show_prompt(prompt)
            opened |= {"max_length": prompt.max_length} if prompt.max_length else {}
        controls.button(
            "Edit in Chat template",
            icon=":material/edit:",
            type="tertiary",
            on_click=chat.open_chat,
            args=[opened, name],
        )
