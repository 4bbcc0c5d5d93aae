"""Why was it cut here? The stages behind the chosen token."""

import zlib
from typing import Any

import streamlit as st

from explorer import assets
from explorer.analysis.comparison import Comparison
from explorer.analysis.trace_focus import Focus, focus
from explorer.core.tokenization import Tokenization
from explorer.core.tokenizer import Tokenizer
from explorer.ui.charts import show_chart
from explorer.ui.messages import caption, errors_shown, escape, notice, plain
from explorer.ui.session import Value, last_result
from explorer.ui.tables import show_table
from explorer.views import trace as words
from explorer.views.palette import short_labels
from explorer.views.trace_chart import steps_chart

_CHOSEN: Value[dict[str, Any]] = Value("compare.chosen", {})


def choose(compared: Comparison, name: str, index: int) -> None:
    if cut := compared.tokenizations.get(name):
        _CHOSEN.set({"tokenizer": name, "token": index, "among": _checksum(cut)})


def draw(compared: Comparison) -> None:
    # One element in either case, so that the tabs below keep their place.
    with st.container(), errors_shown():
        if chosen := _chosen(compared):
            with st.container(border=True, key="compare.why"):
                _explain(compared, *chosen)


def _chosen(compared: Comparison) -> tuple[Tokenizer, int] | None:
    """A choice lapses with its text, tokenizer or options, as its index means another token."""
    choice = _CHOSEN.get()
    name, index = str(choice.get("tokenizer")), choice.get("token")
    cut = compared.tokenizations.get(name)
    if (
        cut
        and choice.get("among") == _checksum(cut)
        and type(index) is int
        and 0 <= index < len(cut)
    ):
        return next(each for each in compared.tokenizers if each.name == name), index
    return None


def _checksum(cut: Tokenization) -> int:
    return last_result("compare.checksum", cut, lambda: zlib.crc32(f"{cut.ids}{cut.text}".encode()))


def _explain(compared: Comparison, tokenizer: Tokenizer, index: int) -> None:
    cut = compared[tokenizer.name]
    [token] = cut.vocabulary.lookup([cut.ids[index]])
    label = short_labels([t.name for t in compared.tokenizers])[tokenizer.name]
    st.html(assets.ASSETS / "why.css")
    with st.container(horizontal=True, vertical_alignment="center"):
        about = escape(f"{label} · {words.clip(token.piece)} · id {token.id}")
        st.html(f'<div class="te-why-title">Why was it cut here? <small>{about}</small></div>')
        st.button("Close", icon=":material/close:", type="tertiary", on_click=_CHOSEN.reset)
    if cut.inserted[index]:
        plain("It stands for no text: it was put there by a switch under Special tokens.")
        return
    parse_special = compared.options.get("parse_special", True)
    found = last_result(
        "compare.why", (cut, index), lambda: focus(tokenizer, cut, index, parse_special)
    )
    if not found.exact:
        notice("warning", words.UNFAITHFUL)
    plain(words.reason(found))
    if found.word.method != "opaque":
        _stages(found, splits=tokenizer.describe()["pre_tokenizer"] is not None)
        _steps(found)


def _stages(found: Focus, splits: bool) -> None:
    def text(value: str, classes: str = "") -> str:
        return f'<span class="{classes}">{escape(value)}</span>'

    near = found.near
    pre_tokens = "".join(
        text(word, "te-why-word te-why-own" if own else "te-why-word")
        for word, own in words.neighbours(found)
    )
    rows = {
        "Text around it": text(words.clip(near.text, 160)),
        "Normalised": "Unchanged"
        if near.normalized == near.text
        else text(words.clip(near.normalized, 160)),
        "Pre-tokens": pre_tokens if splits else "None: the model takes the text whole",
    }
    items = "".join(f"<dt>{label}</dt><dd>{value}</dd>" for label, value in rows.items())
    st.html(f'<dl class="te-facts te-why-stages">{items}</dl>')


def _steps(found: Focus) -> None:
    word, chosen = found.excerpt
    if word.method not in words.LEGENDS or len(word.symbols) > words.DRAWN_SYMBOLS:
        return
    chart = steps_chart(word, found.trace.vocabulary, chosen)
    show_chart(chart, "compare.why_chart", "why-it-was-cut-here", width="content")
    caption(words.LEGENDS[word.method])
    if word.method == "scores":
        score = st.column_config.NumberColumn("Sum of scores", format="%.2f")
        columns = {"spelling": "Best spellings", "score": score}
        show_table(words.spellings(word), "compare.why_table", column_config=columns, width=520)
