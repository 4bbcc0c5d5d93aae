"""The ways to get a text into the box, and the switches for special tokens."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from explorer import limits
from explorer.analysis.pasted import parse_ids
from explorer.core.tokenizer import Tokenizer
from explorer.support.text import from_utf8
from explorer.ui.compare import text
from explorer.ui.messages import errors_shown, notice
from explorer.ui.state import kept
from explorer.ui.tables import show_table


def draw(tokenizers: Sequence[Tokenizer]) -> dict[str, bool]:
    """Gives the options for `tokenize` that differ from its defaults."""
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        st.container().pills(
            "Examples",
            list(text.EXAMPLES),
            key="compare.example",
            on_change=_use_example,
            label_visibility="collapsed",
            wrap=True,
        )
        with st.popover("File", icon=":material/upload_file:", type="tertiary"):
            _file()
        with st.popover("Decode", icon=":material/pin:", type="tertiary"):
            _decode(tokenizers)
        with st.popover("Special tokens", icon=":material/data_object:", type="tertiary"):
            return _switches()


def _use_example() -> None:
    if name := st.session_state["compare.example"]:
        text.replace(text.EXAMPLES[name])
    st.session_state["compare.example"] = None


def _file() -> None:
    most_megabytes = limits.VIEW_CHARACTERS * 4 // limits.MB
    label = "A UTF-8 text file. Its line ends and byte order mark are kept."
    upload = st.file_uploader(label, max_upload_size=most_megabytes, key="compare.file", width=380)
    if upload and upload.file_id != st.session_state.get("compare.file_read"):
        with errors_shown():
            text.replace(from_utf8(upload.getvalue(), upload.name, keep_bom=True))
            st.session_state["compare.file_read"] = upload.file_id


def _decode(tokenizers: Sequence[Tokenizer]) -> None:
    by_name = {tokenizer.name: tokenizer for tokenizer in tokenizers}
    with st.form("compare.decode", border=False, width=380):
        pasted = st.text_area("Ids to decode", placeholder="[15496, 995]")
        name = st.selectbox("With", list(by_name))
        asked = st.form_submit_button("Decode into the box", type="primary")
    if not asked:
        return
    with errors_shown():
        tokenizer, ids = by_name[name], parse_ids(pasted)
        text.replace(decoded := tokenizer.decode(ids))
        if tokenizer.encode(decoded) != ids:
            notice("warning", "The decoded text encodes to other ids. Yours stand for:")
            tokens = tokenizer.vocabulary.lookup(ids)
            show_table(pd.DataFrame(tokens), "compare.pasted", exact=("piece",), width=380)


def _switches() -> dict[str, bool]:
    frame_help = "What the tokenizer's configuration puts around a text, such as [CLS] and [SEP]."
    switched = {
        "add_bos": st.toggle("Add BOS", **kept("compare.bos", False)),
        "add_eos": st.toggle("Add EOS", **kept("compare.eos", False)),
        "add_special_tokens": st.toggle(
            "Add the tokenizer's own frame", help=frame_help, **kept("compare.frame", False)
        ),
    }
    as_text = st.toggle("Read special-token names as text", **kept("compare.as_text", False))
    return {name: True for name, on in switched.items() if on} | (
        {"parse_special": False} if as_text else {}
    )
