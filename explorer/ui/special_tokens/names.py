"""The names of special tokens in a text: those that a tokenizer has, and new ones."""

from collections.abc import Sequence

import streamlit as st

from explorer.analysis import special
from explorer.core.tokenizer import Tokenizer
from explorer.support.wording import listed
from explorer.ui.messages import facts, notice
from explorer.ui.session import (
    Value,
    last_result,
    widgets,
)
from explorer.ui.snippets import quoted
from explorer.ui.special_tokens.panels import show_each
from explorer.ui.special_tokens.roles import added_tokens
from explorer.views.palette import short_labels

_TYPED = Value("special_tokens.typed", "")
_NAMES = Value("special_tokens.new", ["[SELF]", "[OTHER]"])
_DIALOGUE = Value(
    "special_tokens.dialogue", "[SELF] Have you seen the owl? [OTHER] Not since Monday."
)
_MOST_NAMED = 6


def draw_typed(tokenizers: Sequence[Tokenizer]) -> str:
    example = _example(tokenizers)
    label = "A text with names of special tokens"
    typed = widgets.text_input(label, _TYPED, placeholder=example, live=True)
    text = typed or example
    _flag_unswitchable(tokenizers)
    st.caption("A name is read as a token by default, and as text with `parse_special=False`.")
    ways = {
        "as a token": lambda t: t.tokenize(text),
        "as text": lambda t: t.tokenize(text, parse_special=False),
    }
    show_each("typed", text, tokenizers, ways)
    return (
        f"text = {quoted(text)}\nexplorer.compare(text, tokenizers)\n"
        "explorer.compare(text, tokenizers, parse_special=False)"
    )


def draw_added(tokenizers: Sequence[Tokenizer]) -> str:
    left, right = st.columns(2)
    with left:
        names = widgets.multiselect(
            "New tokens",
            _NAMES,
            _NAMES.default,
            accept_new_options=True,
            placeholder="Type a name and press Enter",
        )
    with right:
        text = widgets.text_input("A text that uses them", _DIALOGUE, live=True)
    copies: dict[str, Tokenizer] = last_result("special.copies", (*tokenizers, *names), dict)

    def extended(tokenizer: Tokenizer) -> Tokenizer:
        if tokenizer.name not in copies:
            copies[tokenizer.name] = tokenizer.with_added_tokens(names) if names else tokenizer
        return copies[tokenizer.name]

    summary = st.container()
    ways = {"before": lambda t: t.tokenize(text), "after": lambda t: extended(t).tokenize(text)}
    show_each("added_panels", text, tokenizers, ways, tuple(names))
    labels = short_labels([tokenizer.name for tokenizer in tokenizers])
    with summary:
        grown = [t for t in tokenizers if t.name in copies]
        facts({labels[t.name]: _growth(t, copies[t.name], names) for t in grown})
    return (
        f"copies = [tokenizer.with_added_tokens({names!r}) for tokenizer in tokenizers]\n"
        f"explorer.compare({quoted(text)}, copies)"
    )


def _growth(old: Tokenizer, new: Tokenizer, names: Sequence[str]) -> str:
    given = [f"{token.piece} is {token.id}" for token in new.added_tokens if token.piece in names]
    rows = f"The model needs {new.n_words:,} embedding rows, {new.n_words - old.n_words:,} more."
    return f"{', '.join(given)}. {rows}" if given else rows


def _example(tokenizers: Sequence[Tokenizer]) -> str:
    """A text with each tokenizer's EOS, or else its first special token."""
    names = {}
    for tokenizer in tokenizers:
        own = tokenizer.special_tokens
        ends = [name for name, token_id in own.items() if token_id == tokenizer.eos_id]
        names.update(dict.fromkeys([*ends, *own][:1]))
    return f"Stop here {' '.join(names) or '</s>'} and go on."


def _flag_unswitchable(tokenizers: Sequence[Tokenizer]) -> None:
    added = added_tokens(tokenizers)
    labels = short_labels([tokenizer.name for tokenizer in tokenizers])
    stuck = added[added["when_typed"] == special.ALWAYS_TOKEN]
    lines = [
        f"{labels[name]}: {listed(pieces, _MOST_NAMED, ' ')}"
        for name, pieces in stuck.groupby("tokenizer", sort=False)["piece"].agg(list).items()
    ]
    if lines:
        heading = "These cannot be switched off, so any text that names one gets its id."
        notice("warning", "\n".join([heading, *lines]))
