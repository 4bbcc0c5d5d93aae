"""A row a tokenizer."""

import re
from collections.abc import Sequence

import streamlit as st

from explorer.analysis.vocabulary_statistics import summary
from explorer.core.tokenizer import Tokenizer
from explorer.ui.session import (
    Value,
    between,
    last_result,
    widgets,
)
from explorer.ui.tables import downloads, show_table
from explorer.views.palette import short_labels

_WIDEST = 1_000_000
_WIDTH = Value("vocabulary.width", 768, between(1, _WIDEST))


def _count(label: str, help: str, format: str = "localized") -> object:
    return st.column_config.NumberColumn(label, help=help, format=format)


_COLUMNS = {
    "tokenizer": st.column_config.Column("Tokenizer", pinned=True),
    "algorithm": "Algorithm",
    "total": _count("Entries", "All of them."),
    "added": _count("Of which added", "Entries that are matched whole, such as special tokens."),
    "base": _count("In the model", "The model's own entries, which may list added tokens too."),
    "highest_id": _count("Highest id", "An embedding needs one row more than this."),
    "gaps": _count("Gaps", "Ids below the highest that no entry has."),
    "byte_fallback": st.column_config.Column(
        "Byte fallback", help="Unknown characters become bytes. Byte-level models need none."
    ),
    "single_bytes": _count("Bytes", "How many of the 256 single bytes are entries."),
    "parameters": _count("Parameters", "Of the input embedding, at the width below.", "compact"),
    # Last, as a long one would push the figures out of sight.
    "normalizer": st.column_config.Column("Normaliser", help="The sidebar has its settings."),
}


def _without_settings(stages: str) -> str:
    return re.sub(r"\(.*?\)(?=$| →|,)", "", stages)


def draw(tokenizers: Sequence[Tokenizer]) -> str:
    body = st.container()
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        st.caption("Embedding width", width="content")
        width = widgets.number_input(
            "Embedding width",
            _WIDTH,
            min_value=1,
            max_value=_WIDEST,
            step=128,
            width=130,
            label_visibility="collapsed",
        )
        st.space("stretch")
        downloads(lambda: summary(tokenizers, width), "vocabularies", "vocabulary.summary_file")
    with body:
        with st.spinner("Reading the vocabularies…"):
            inputs = (*tokenizers, width)
            frame = last_result("vocabulary.summary", inputs, lambda: summary(tokenizers, width))
        labelled = frame.assign(tokenizer=short_labels(frame["tokenizer"].tolist()).values())
        labelled["normalizer"] = frame["normalizer"].map(_without_settings, "ignore")
        show_table(
            labelled[list(_COLUMNS)], "vocabulary.summary", column_config=_COLUMNS, height="content"
        )
    return (
        "from explorer.analysis import vocabulary_statistics as statistics\n\n"
        f"statistics.summary(tokenizers, width={width})"
    )
