"""The explanation and the tables under the token view."""

from typing import Any

import pandas as pd
import streamlit as st

from explorer import limits
from explorer.analysis.comparison import Comparison
from explorer.analysis.spending import by_script
from explorer.ui.choosing import choose_tokenizer
from explorer.ui.compare import live, text, why
from explorer.ui.messages import plain
from explorer.ui.state import kept, last_result, segmented
from explorer.ui.tables import download, downloads, show_table
from explorer.ui.tabs import draw_tabs
from explorer.views.palette import short_labels
from explorer.views.spending import widest_gap

_TAB = "compare.tab"
_PINNED: dict[str, Any] = {"pinned": True}


@st.fragment(key=live.BELOW)
def draw() -> None:
    compared = text.draft().comparison()
    if not any(map(len, compared.tokenizations.values())):
        return
    with st.container():  # Always there, so that what follows keeps its place.
        if answer := widest_gap(compared, _scripts(compared)):
            plain(answer)
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        st.caption(
            "Why was it cut here? Click a token, or press Enter on it, to see.", width="stretch"
        )
        download("Tokens as HTML", compared.to_html, "tokens.html", "compare.html")
        if len(compared.text) <= limits.PICTURE_CHARACTERS:
            download("Tokens as SVG", compared.to_svg, "tokens.svg", "compare.svg")
    why.draw(compared)
    tables = {"Aligned": _aligned, "By script": _by_script, "Id table": _id_table}
    draw_tabs(tables, _TAB, compared)


def python(comparison: str) -> str:
    """The lines that give the open table, from the call that makes the comparison."""
    if st.session_state.get(_TAB) == "By script":
        return f"from explorer.analysis.spending import by_script\n\nby_script({comparison})"
    return comparison


def _aligned(compared: Comparison) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        column = segmented(
            "Show",
            ["pieces", "ids"],
            "compare.aligned",
            format_func=str.title,
            label_visibility="collapsed",
        )
        only_disputed = st.toggle(
            "Only disagreements", width="stretch", **kept("compare.disputed", False)
        )
        downloads(lambda: compared.aligned(column), "aligned", "compare.aligned_file")
    frame = last_result("compare.aligned", (compared, column), lambda: compared.aligned(column))
    shown = frame[~frame["agreed"]] if only_disputed else frame
    labels = short_labels(list(compared.tokenizations))
    show_table(
        shown,
        "compare.aligned_table",
        exact=("text",),
        column_config=labels | {"start": _PINNED, "text": _PINNED | {"width": 130}},
    )


def _scripts(compared: Comparison) -> pd.DataFrame:
    return last_result("compare.scripts", compared, lambda: by_script(compared))


def _by_script(compared: Comparison) -> None:
    frame = _scripts(compared)
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        st.caption(
            "Where the tokens go, the widest gap first. A token counts for its first character "
            "that is not whitespace.",
            width="stretch",
        )
        downloads(lambda: frame, "scripts", "compare.scripts_file")
    labels = short_labels(list(compared.tokenizations))
    show_table(frame, "compare.scripts_table", column_config=labels | {"script": _PINNED})


def _id_table(compared: Comparison) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        names = list(compared.tokenizations)
        place = choose_tokenizer(
            "Tokenizer", names, "compare.table_of", label_visibility="collapsed"
        )
        cut = compared[names[place]]
        downloads(cut.to_frame, "tokens", "compare.ids_file")
    frame = last_result("compare.ids", cut, cut.to_frame)
    show_table(frame, "compare.id_table", exact=("piece", "substring"))
    st.caption("`substring` and `start` are what `get_token_offsets` gives.")
    if len(cut) <= 5000:  # Longer lists are copied from the panel, without filling the page.
        st.code(
            str(cut.ids), language=None, wrap_lines=True, height=120 if len(cut) > 80 else "content"
        )
