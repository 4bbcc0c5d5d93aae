"""Charts of scripts, lengths and classes, and the tokens behind a bar."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from explorer.analysis import vocabulary_statistics as statistics
from explorer.analysis.vocabulary_table import entries
from explorer.core.tokenizer import Tokenizer
from explorer.ui.charts import clicked, show_chart
from explorer.ui.state import last_result, segmented
from explorer.ui.vocabulary.listing import show_list
from explorer.views import vocabulary as charts
from explorer.views.palette import short_labels

_BY_ID = "script by id"
_SHARES = "Numbers count tokens; a bar or a shade is their share of that vocabulary. "
_VIEWS = {
    "script": ("Scripts", "Common is digits, punctuation and the like; Mixed is two scripts."),
    "length": ("Lengths", "In characters, without one leading space."),
    "class": ("Classes", "A word start has letters and a space before them."),
    _BY_ID: (
        "Scripts by id",
        "Tenths of each vocabulary, low ids first. A stronger shade is a larger share.",
    ),
}


def draw(tokenizers: Sequence[Tokenizer]) -> str:
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        by = segmented(
            "Group by",
            list(_VIEWS),
            "vocabulary.by",
            format_func=lambda name: _VIEWS[name][0],
            label_visibility="collapsed",
        )
        st.caption(f"{_VIEWS[by][1]} {_SHARES * (by != _BY_ID)}Click to list the tokens.")

    def chart() -> Any:
        if by == _BY_ID:
            return charts.scripts_by_id_chart(tokenizers)
        return charts.breakdown_chart(tokenizers, by)

    drawn = last_result("vocabulary.chart", (*tokenizers, by), chart)
    # A click means nothing in another chart, so each has a key of its own.
    key = f"vocabulary_chart_{hash((*tokenizers, by))}"
    if point := clicked(show_chart(drawn, key, on_select="rerun", width="stretch")):
        _list(tokenizers, by.removesuffix(" by id"), point)
    call = "scripts_by_id(tokenizers)" if by == _BY_ID else f"breakdown(tokenizers, {by!r})"
    return f"statistics.{call}"


def _list(tokenizers: Sequence[Tokenizer], by: str, point: dict[str, Any]) -> None:
    tokenizer, group = tokenizers[point["column"]], str(point["group"])
    frame = entries(tokenizer)
    if group == charts.OTHER_SCRIPTS:
        chosen = ~frame["script"].isin(charts.leading_scripts(statistics.breakdown(tokenizers)))
    else:
        chosen = statistics.groups(frame, by) == group
    label = short_labels([each.name for each in tokenizers])[tokenizer.name]
    about = f" of {label} · {by}: {group}"
    if "stretch" in point:
        chosen &= statistics.stretches(frame) == point["stretch"]
        about += f" · tenth {point['stretch'] + 1}"
    show_list(frame[chosen], "tokens", about)
