"""The ways to get a text into the box, and the switches for special tokens."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
import streamlit as st

from explorer import limits
from explorer.analysis.pasted import parse_ids
from explorer.core.tokenizer import Tokenizer
from explorer.errors import ExplorerError
from explorer.support.text import from_utf8
from explorer.ui.compare import text
from explorer.ui.messages import notice
from explorer.ui.session import Held, Value, selection, widgets
from explorer.ui.session.uploads import uploader
from explorer.ui.tables import show_table

_IDS = Value("compare.ids", "", linked=False)
_DECODER = Value("compare.decoder", "", linked=False)
_REMARK: Held[tuple[str, str, pd.DataFrame | None] | None] = Held("compare.decode_remark", None)
"""On the last ids that were decoded: those ids, what to say, and the tokens that they stand for."""


def draw(tokenizers: Sequence[Tokenizer]) -> dict[str, bool]:
    """Gives the options for `tokenize` that differ from its defaults."""
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        st.container().pills(
            "Examples",
            list(text.EXAMPLES),
            label_visibility="collapsed",
            wrap=True,
            **widgets.command("compare.example", lambda name: text.replace(text.EXAMPLES[name])),
        )
        with st.popover("File", icon=":material/upload_file:", type="tertiary"):
            _file()
        with st.popover("Decode", icon=":material/pin:", type="tertiary"):
            _decode(tokenizers)
        with st.popover("Special tokens", icon=":material/data_object:", type="tertiary"):
            return _switches()


def _file() -> None:
    def read(uploads: list[Any]) -> None:
        text.replace(from_utf8(uploads[0].getvalue(), uploads[0].name, keep_bom=True))

    label = "A UTF-8 text file. Its line ends and byte order mark are kept."
    with st.container(width=380):
        uploader(label, "compare.file", limits.VIEW_CHARACTERS * 4, read)


def _decode(tokenizers: Sequence[Tokenizer]) -> None:
    with st.container(width=380):
        pasted = widgets.text_area("Ids to decode", _IDS, placeholder="[15496, 995]")
        widgets.selectbox("With", _DECODER, [tokenizer.name for tokenizer in tokenizers])
        st.button("Decode into the box", type="primary", on_click=_decode_into_box)
        if (remark := _REMARK.get()) and remark[0] == pasted:
            _, words, tokens = remark
            notice("error" if tokens is None else "warning", words)
            if tokens is not None:
                show_table(tokens, "compare.pasted", exact=("piece",))


def _decode_into_box() -> None:
    ready, pasted = selection.tokenizers(), _IDS.get()
    tokenizer = next((each for each in ready if each.name == _DECODER.get()), ready[0])
    _REMARK.reset()
    try:
        text.replace(decoded := tokenizer.decode(ids := parse_ids(pasted)))
        if tokenizer.encode(decoded) != ids:
            tokens = pd.DataFrame(tokenizer.vocabulary.lookup(ids))
            _REMARK.set((pasted, "The decoded text encodes to other ids. Yours stand for:", tokens))
    except ExplorerError as error:
        _REMARK.set((pasted, str(error), None))


def _switches() -> dict[str, bool]:
    frame_help = "What the tokenizer's configuration puts around a text, such as [CLS] and [SEP]."
    switched = {
        "add_bos": widgets.toggle("Add BOS", text.BOS),
        "add_eos": widgets.toggle("Add EOS", text.EOS),
        "add_special_tokens": widgets.toggle(
            "Add the tokenizer's own frame", text.FRAME, help=frame_help
        ),
    }
    as_text = widgets.toggle("Read special-token names as text", text.AS_TEXT)
    return {name: True for name, on in switched.items() if on} | (
        {"parse_special": False} if as_text else {}
    )
