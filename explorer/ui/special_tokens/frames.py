"""The frame around a text or a pair, with truncation and padding."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
import streamlit as st

from explorer import limits
from explorer.analysis.special import padded
from explorer.core.tokenization import Tokenization
from explorer.core.tokenizer import Tokenizer
from explorer.ui.session import (
    Value,
    between,
    widgets,
)
from explorer.ui.snippets import quoted
from explorer.ui.special_tokens.panels import show_each
from explorer.ui.tables import show_table
from explorer.views.special import frame_table

_TEXT = Value("special_tokens.text", "Where does the snowy owl spend the winter?")
_PAIR = Value("special_tokens.pair", "It flies south to open fields and coasts.")
_LENGTH = Value("special_tokens.length", 22, between(1, limits.PADDED_TOKENS))
_TRUNCATE = Value("special_tokens.truncate", True)
_PADDING = Value("special_tokens.padding", "none")
_PAD_WITH_EOS = Value("special_tokens.pad_eos", True)


def draw(tokenizers: Sequence[Tokenizer]) -> str:
    first, second = st.columns(2)
    with first:
        text = widgets.text_input("Text A", _TEXT, live=True)
    with second:
        pair = widgets.text_input("Text B", _PAIR, placeholder="Empty for one text", live=True)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        length = widgets.number_input(
            "Maximum length", _LENGTH, min_value=1, max_value=limits.PADDED_TOKENS, width=150
        )
        truncate = widgets.toggle("Truncate", _TRUNCATE)
        sides = ["none", "left", "right"]
        side: Any = widgets.segmented("Padding", _PADDING, sides, format_func=str.title)
        with_eos = side != "none" and widgets.toggle(
            "Pad with EOS where there is no pad token", _PAD_WITH_EOS
        )
    options = {"pair": pair or None, "max_length": length if truncate else None}

    def cut(tokenizer: Tokenizer) -> Tokenization:
        framed = tokenizer.tokenize(text, add_special_tokens=True, **options)  # type: ignore[arg-type]
        pad_id = tokenizer.eos_id if with_eos and tokenizer.pad_id is None else tokenizer.pad_id
        return framed if side == "none" else padded(framed, length, pad_id, side)

    cuts = show_each(
        "frames", text + pair, tokenizers, cut, (pair, length, truncate, side, with_eos)
    )
    counts = [_counts(t, cuts[t.name]) if t.name in cuts else {} for t in tokenizers]
    table = frame_table(tokenizers).join(pd.DataFrame(counts).convert_dtypes())
    show_table(table, "special_tokens.frames", height="content")
    st.caption("The frame is always kept. Of a pair, the longer text gives way first.")

    arguments = "".join(f", {name}={value!r}" for name, value in options.items() if value)
    lines = (
        f"text = {quoted(text)}\nfor tokenizer in tokenizers:\n"
        f"    cut = tokenizer.tokenize(text, add_special_tokens=True{arguments})\n"
    )
    if side != "none":
        stand_in = "tokenizer.eos_id if tokenizer.pad_id is None else " if with_eos else ""
        lines = (
            f"from explorer.analysis.special import padded\n\n{lines}"
            f"    pad_id = {stand_in}tokenizer.pad_id\n"
            f"    cut = padded(cut, {length}, pad_id, {side!r})\n"
        )
    return lines + "    print(cut.pieces)"


def _counts(tokenizer: Tokenizer, cut: Tokenization) -> dict[str, Any]:
    frame = sum(isinstance(part, int) for part in tokenizer.frames[cut.pair_start is not None])
    inserted = int(cut.inserted.sum())
    return {
        "Frame": frame,
        "Text": len(cut) - inserted,
        "Padding": inserted - frame,
        "Cut off": " │ ".join(cut.text[start:end] for start, end in cut.truncated) or None,
    }
