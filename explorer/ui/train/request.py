"""The form: what to train, and on what."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import streamlit as st

from explorer import limits
from explorer.corpus import Corpus, open_corpus, sample
from explorer.training import KINDS
from explorer.training.kinds import Option
from explorer.ui.corpus.source import Picked, pick_corpus
from explorer.ui.session import (
    Value,
    between,
    widgets,
)

_SAMPLE_SIZES = {"canary": 200, "byte-bpe": 1500}
_SAMPLE_SIZE = 2000
_SAMPLE_LANGUAGES = {"en": "English", "de": "German", "es": "Spanish", "fr": "French"}
_KIND = Value("train.kind", "byte-bpe")
_HOLD_OUT = Value("train.hold_out", True)


@dataclass(frozen=True)
class Request:
    picked: Picked
    kind: str
    size: int
    options: dict[str, Any]
    """Those that differ from the defaults."""
    hold_out: bool

    @property
    def identity(self) -> Hashable:
        return self.picked.identity, self.kind, self.size, repr(self.options), self.hold_out

    def corpus(self) -> Corpus:
        if self.picked.is_sample and self.kind == "canary":
            return open_corpus({code: sample()[name] for code, name in _SAMPLE_LANGUAGES.items()})
        return self.picked.open()

    def python(self) -> str:
        lines = self.picked.python
        if self.picked.is_sample and self.kind == "canary":
            lines += (
                f"\ncorpus = {{code: corpus[name] for code, name in {_SAMPLE_LANGUAGES}.items()}}"
            )
        options = "".join(f", {name}={value!r}" for name, value in self.options.items())
        if not self.hold_out:
            return f"{lines}\ntrained = explorer.train(corpus, {self.kind!r}, {self.size}{options})"
        return (
            f"from explorer.training import split\n{lines}\ntexts, held_out = split(corpus)\n"
            f"trained = explorer.train(texts, {self.kind!r}, {self.size}{options})\n"
            "explorer.measure(held_out, [trained, *tokenizers])"
        )


def draw() -> tuple[Request | None, Any]:
    """The request, once there is a corpus, and the row in which its button goes."""
    source = st.container()
    row = st.container(horizontal=True, vertical_alignment="bottom", gap="small")
    with row:
        kind = widgets.selectbox("Kind", _KIND, KINDS, width=200)
    with source:
        picked = pick_corpus("train", KINDS[kind].field)
    on_sample = picked is not None and picked.is_sample
    usual = _SAMPLE_SIZES.get(kind, _SAMPLE_SIZE) if on_sample else KINDS[kind].vocab_size
    with row:
        size = widgets.number_input(
            "Size of each language" if kind == "canary" else "Vocabulary size",
            Value(f"train.size.{usual}", usual, between(1, limits.TRAINED_VOCABULARY)),
            min_value=1,
            max_value=limits.TRAINED_VOCABULARY,
            step=1000,
            width=190,
        )
    with row.popover("Options", icon=":material/tune:"), st.container(width=340):
        hold_out = widgets.toggle("Hold out some text to compare on", _HOLD_OUT)
        values = {
            name: _control(kind, name, option) for name, option in KINDS[kind].options.items()
        }
    about = KINDS[kind].about
    if kind == "canary" and not on_sample:
        about += " Name each file by its language, as in en.txt, and group by file."
    st.caption(about)
    options = {name: v for name, v in values.items() if v != KINDS[kind].options[name].default}
    return Request(picked, kind, size, options, hold_out) if picked else None, row


def _control(kind: str, name: str, option: Option) -> Any:
    label, key, default, help = f"`{name}`", f"train.{kind}.{name}", option.default, option.help
    if option.choices:
        return widgets.selectbox(label, Value(key, default), option.choices, help=help)
    if isinstance(default, bool):
        return widgets.toggle(label, Value(key, default), help=help)
    if isinstance(default, int | float):
        number = type(default)
        return widgets.number_input(
            label,
            Value(key, default, between(0, option.highest)),
            min_value=number(0),
            max_value=number(option.highest),
            format="%g" if number is float else None,
            help=help,
        )
    if isinstance(default, list):
        spaced = Value(key, " ".join(default))
        return widgets.text_input(
            label, spaced, placeholder="With spaces between", help=help
        ).split()
    return widgets.text_input(label, Value(key, default), help=help)
