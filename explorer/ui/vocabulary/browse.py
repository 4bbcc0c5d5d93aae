"""One whole vocabulary, searched, filtered and sorted."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from explorer.analysis.vocabulary_search import search
from explorer.analysis.vocabulary_table import entries
from explorer.core.tokenizer import Tokenizer
from explorer.ui.choosing import choose_tokenizer
from explorer.ui.session import (
    Value,
    last_result,
    widgets,
)
from explorer.ui.vocabulary import listing

_MODES = {
    "text": ("Text", "Part of a token or of its piece: ing, Ġthe"),
    "regex": ("Pattern", r"A regular expression: ^ \d{4}$ or \p{Hangul}"),
    "id": ("Id", "5, 17, 100-200"),
    "bytes": ("Bytes", "In hex: e2 80"),
}
_ORDERS = {
    "Lowest id": ("id", True),
    "Highest id": ("id", False),
    "Longest": ("length", False),
    "Shortest": ("length", True),
    "Most bytes": ("size", False),
    "A to Z": ("text", True),
    "Z to A": ("text", False),
}
_MODE = Value("vocabulary.mode", "text")
_QUERY = Value("vocabulary.query", "")
_MATCH_CASE = Value("vocabulary.match_case", False)
_OF = Value("vocabulary.browse_of", "")
_ORDER = Value("vocabulary.order", "Lowest id")
_FILTERS: dict[str, Value[list[str]]] = {
    column: Value(f"vocabulary.{column}", []) for column in ("script", "class", "language")
}


def draw(tokenizers: Sequence[Tokenizer]) -> str:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        by = widgets.segmented("Search by", _MODE, _MODES, format_func=lambda mode: _MODES[mode][0])
        query = widgets.text_input(
            "Search",
            _QUERY,
            placeholder=_MODES[by][1],
            icon=":material/search:",
            live=True,
            label_visibility="collapsed",
        )
        match_case = widgets.toggle("Match case", _MATCH_CASE)
    with st.container(horizontal=True):
        place = choose_tokenizer("Tokenizer", _OF, [t.name for t in tokenizers])
        everything = entries(tokenizer := tokenizers[place])
        wanted = {
            column: listing.choose_groups(column.title(), everything[column], chosen)
            for column, chosen in _FILTERS.items()
            if column in everything
        }
        order = widgets.selectbox("Sort", _ORDER, _ORDERS)
    column, ascending = _ORDERS[order]

    def find() -> pd.DataFrame:
        found = listing.among(search(tokenizer, query, by, match_case), **wanted)
        return found.sort_values(column, ascending=ascending, kind="stable")

    found = last_result(
        "vocabulary.found", (tokenizer, query, by, match_case, str(wanted), order), find
    )
    listing.show_list(found, "vocabulary", f" of {len(everything):,}", [tokenizer.name])
    return (
        "from explorer.analysis.vocabulary_search import search\n\n"
        f"found = search(tokenizers[{place}], {query!r}, {by!r}, match_case={match_case})"
        f"{listing.among_lines(**wanted)}\nfound.sort_values({column!r}, ascending={ascending})"
    )
