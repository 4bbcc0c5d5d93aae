"""Charts of scripts, lengths and classes, and the tokens behind a bar."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from explorer.analysis import vocabulary_statistics as statistics
from explorer.analysis.vocabulary_table import entries
from explorer.core.tokenizer import Tokenizer
from explorer.ui import reveal
from explorer.ui.charts import show_chart
from explorer.ui.session import (
    Held,
    Value,
    last_result,
    widgets,
)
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
_BY = Value("vocabulary.by", "script")
_CLICKED: Held[tuple[list[str], dict[str, Any]] | None] = Held("vocabulary.clicked", None)
_LIST = "vocabulary-bar"


def draw(tokenizers: Sequence[Tokenizer]) -> str:
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        by = widgets.segmented(
            "Group by",
            _BY,
            _VIEWS,
            format_func=lambda name: _VIEWS[name][0],
            label_visibility="collapsed",
        )
        shares = "" if by == _BY_ID else _SHARES
        st.caption(f"{_VIEWS[by][1]} {shares}Click to list the tokens.")

    def chart() -> Any:
        if by == _BY_ID:
            return charts.scripts_by_id_chart(tokenizers)
        return charts.breakdown_chart(tokenizers, by)

    drawn = last_result("vocabulary.chart", (*tokenizers, by), chart)
    subject = [by, *(tokenizer.name for tokenizer in tokenizers)]

    def choose(point: dict[str, Any]) -> None:
        _CLICKED.set((subject, point))
        reveal.ask(_LIST)

    # A click means nothing in another chart, so each has a key of its own.
    key = f"vocabulary_chart_{hash((*tokenizers, by))}"
    show_chart(drawn, key, f"vocabularies-by-{by}", choose, width="stretch")
    if (click := _CLICKED.get()) and click[0] == subject:
        with reveal.container(_LIST):
            _list(tokenizers, by.removesuffix(" by id"), click[1])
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
        chosen &= statistics.tenths(frame) == point["stretch"]
        about += f" · tenth {point['stretch'] + 1}"
    show_list(frame[chosen], "tokens", about, [label, group])
