"""The frame around a text or a pair, with truncation and padding."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
import streamlit as st

from explorer import limits
from explorer.analysis.special import padded
from explorer.core.tokenization import Tokenization
from explorer.core.tokenizer import Tokenizer
from explorer.ui.page import quoted
from explorer.ui.special_tokens.panels import show_each
from explorer.ui.state import kept, segmented
from explorer.ui.tables import show_table
from explorer.views.special import frame_table

_TEXT = "Where does the snowy owl spend the winter?"
_PAIR = "It flies south to open fields and coasts."


def draw(tokenizers: Sequence[Tokenizer]) -> str:
    first, second = st.columns(2)
    text = first.text_input("Text A", live=True, **kept("special_tokens.text", _TEXT))
    pair = second.text_input(
        "Text B", placeholder="Empty for one text", live=True, **kept("special_tokens.pair", _PAIR)
    )
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        length = st.number_input(
            "Maximum length",
            1,
            limits.PADDED_TOKENS,
            width=150,
            **kept("special_tokens.length", 22),
        )
        truncate = st.toggle("Truncate", **kept("special_tokens.truncate", True))
        side: Any = segmented(
            "Padding",
            ["none", "left", "right"],
            "special_tokens.padding",
            format_func=str.title,
        )
        with_eos = side != "none" and st.toggle(
            "Pad with EOS where there is no pad token", **kept("special_tokens.pad_eos", True)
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
        stand_in = "tokenizer.eos_id if tokenizer.pad_id is None else " * with_eos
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
