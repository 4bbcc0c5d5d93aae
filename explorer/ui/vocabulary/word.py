"""A word and its variants in every tokenizer."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from explorer.analysis.vocabulary_search import look_up
from explorer.core.tokenizer import Tokenizer
from explorer.errors import ExplorerError
from explorer.ui.messages import notice
from explorer.ui.session import (
    Value,
    last_result,
    widgets,
)
from explorer.ui.tables import downloads, file_name, show_table
from explorer.views.palette import short_labels
from explorer.views.tables import visible

_WORD = Value("vocabulary.word", "token")


def draw(tokenizers: Sequence[Tokenizer]) -> str:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        word = widgets.text_input("Word", _WORD, live=True)
        found, failures = last_result(
            "vocabulary.word", (*tokenizers, word), lambda: _look_up_each(word, tokenizers)
        )
        if len(found):
            downloads(lambda: found, file_name("word", word), "vocabulary.word_file")
    for failure in failures:
        notice("error", failure)
    labels = short_labels([tokenizer.name for tokenizer in tokenizers])
    rows: dict[str, dict[str, str]] = {}
    for row in found.to_dict("records"):
        cells = rows.setdefault(row["tokenizer"], {"Tokenizer ": labels[row["tokenizer"]]})
        pieces = " │ ".join(map(visible, row["pieces"]))
        whole = row["tokens"] == 1 and not row["lost"]
        cells[visible(row["variant"])] = f"✓ {pieces}  {row['ids'][0]}" if whole else pieces
    if rows:
        table = pd.DataFrame(rows.values())
        columns = {name: {"label": name, "pinned": name == "Tokenizer "} for name in table}
        show_table(table, "vocabulary.word_table", column_config=columns, height="content")
        st.caption("✓ marks a variant that is one token, with its id. ␣ is a space.")
    elif not failures:
        st.caption("Type a word to see how each tokenizer cuts it, with and without a space.")
    return (
        f"from explorer.analysis.vocabulary_search import look_up\n\nlook_up({word!r}, tokenizers)"
    )


def _look_up_each(word: str, tokenizers: Sequence[Tokenizer]) -> tuple[pd.DataFrame, list[str]]:
    frames, failures = [], []
    for tokenizer in tokenizers:
        try:
            frames.append(look_up(word, tokenizer))
        except ExplorerError as error:
            failures.append(str(error))
    return pd.concat(frames or [pd.DataFrame()]), list(dict.fromkeys(failures))
