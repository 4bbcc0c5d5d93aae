"""The explanation and the tables under the token view.

Typing goes on without a rerun, so each download asks the draft for the text of its own moment.
"""

from typing import Any

import pandas as pd
import streamlit as st

from explorer import limits
from explorer.analysis.comparison import Comparison
from explorer.analysis.spending import by_script
from explorer.ui import reveal
from explorer.ui.choosing import choose_tokenizer
from explorer.ui.compare import text, why
from explorer.ui.messages import plain
from explorer.ui.session import Value, last_result, widgets
from explorer.ui.tables import download, downloads, file_name, show_table
from explorer.ui.tabs import draw_tabs
from explorer.views.comparison import round_trips
from explorer.views.palette import short_labels
from explorer.views.spending import widest_gap
from explorer.views.tokens.draft import Draft

_COLUMN = Value("compare.aligned", "pieces")
_ONLY_DISPUTED = Value("compare.disputed", False)
_TABLE_OF = Value("compare.table_of", "")
_PINNED: dict[str, Any] = {"pinned": True}


def draw(draft: Draft) -> str:
    """Gives the Python that makes the open table from `comparison`."""
    compared = draft.comparison()
    if not any(len(cut) or cut.text for cut in compared.tokenizations.values()):
        return ""
    with st.container():  # Always there, so that what follows keeps its place.
        if answer := widest_gap(compared, _scripts(compared)):
            plain(answer)
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        st.caption(
            "Why was it cut here? Click a token, or press Enter on it, to see.", width="stretch"
        )
        name = file_name("tokens", *_labels(compared).values())
        download(
            "Tokens as HTML", lambda: draft.comparison().to_html(), f"{name}.html", "compare.html"
        )
        if len(compared.text) <= limits.PICTURE_CHARACTERS:
            download(
                "Tokens as SVG", lambda: draft.comparison().to_svg(), f"{name}.svg", "compare.svg"
            )
    why.draw(compared)
    tables = {
        "Aligned": _aligned,
        "By script": _by_script,
        "Id table": _id_table,
        text.DECODED_TAB: _decoded,
    }
    return draw_tabs(tables, text.TAB, compared, draft)


def _labels(compared: Comparison) -> dict[str, str]:
    return short_labels(list(compared.tokenizations))


def _aligned(compared: Comparison, draft: Draft) -> str:
    def table(of: Comparison) -> pd.DataFrame:
        frame = of.aligned(column, inserted=True)
        return frame[~frame["agreed"]] if only_disputed else frame

    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        column = widgets.segmented(
            "Show", _COLUMN, ["pieces", "ids"], format_func=str.title, label_visibility="collapsed"
        )
        only_disputed = widgets.toggle("Only disagreements", _ONLY_DISPUTED, width="stretch")
        subject = "disagreements" if only_disputed else "aligned"
        name = file_name(subject, column, *_labels(compared).values())
        downloads(lambda: table(draft.comparison()), name, "compare.aligned_file")
    show_table(
        last_result("compare.aligned", (compared, column, only_disputed), lambda: table(compared)),
        "compare.aligned_table",
        exact=("text",),
        column_config=_labels(compared) | {"start": _PINNED, "text": _PINNED | {"width": 130}},
    )
    lines = f"comparison.aligned({column!r}, inserted=True)"
    return f"{lines}.query('not agreed')" if only_disputed else lines


def _scripts(compared: Comparison) -> pd.DataFrame:
    return last_result("compare.scripts", compared, lambda: by_script(compared))


def _by_script(compared: Comparison, draft: Draft) -> str:
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        st.caption(
            "Where the tokens go, the widest gap first. A token counts for its first character "
            "that is not whitespace.",
            width="stretch",
        )
        downloads(lambda: by_script(draft.comparison()), "tokens-by-script", "compare.scripts_file")
    columns = _labels(compared) | {"script": _PINNED}
    show_table(_scripts(compared), "compare.scripts_table", column_config=columns)
    return "\nfrom explorer.analysis.spending import by_script\n\nby_script(comparison)"


def _id_table(compared: Comparison, draft: Draft) -> str:
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        names = list(compared.tokenizations)
        place = choose_tokenizer("Tokenizer", _TABLE_OF, names, label_visibility="collapsed")
        cut = compared[names[place]]
        name = file_name("ids", _labels(compared)[names[place]])
        downloads(lambda: draft.comparison()[names[place]].to_frame(), name, "compare.ids_file")
    frame = last_result("compare.ids", cut, cut.to_frame)
    show_table(frame, "compare.id_table", exact=("piece", "substring"))
    st.caption("`substring` and `start` are what `get_token_offsets` gives.")
    if len(cut) <= 5000:  # Longer lists are copied from the panel, without filling the page.
        st.code(
            str(cut.ids), language=None, wrap_lines=True, height=120 if len(cut) > 80 else "content"
        )
    return f"comparison[tokenizers[{place}].name].to_frame()"


def _decoded(compared: Comparison, _: Draft) -> str:
    st.caption("What `decode` makes of each tokenizer's ids, from where it first leaves the text.")
    frame = last_result("compare.decoded", compared, lambda: round_trips(compared))
    with reveal.container(text.DECODED_TAB):
        show_table(frame, "compare.decoded_table", exact=("text", "decoded"), height="content")
    return "[tokenizer.decode(comparison[tokenizer.name].ids) for tokenizer in tokenizers]"
