"""Choosing the two tokenizers of a diff."""

import itertools
from collections.abc import Sequence
from functools import cache

import streamlit as st

from explorer.core.tokenizer import Tokenizer
from explorer.loading import load
from explorer.ui.messages import Unfinished, errors_shown
from explorer.ui.session import Derived, Value, last_result, selection, widgets
from explorer.views.palette import short_labels

_SMOL, _XLMR = "HuggingFaceTB/SmolLM2-135M-Instruct", "FacebookAI/xlm-roberta-base"
EXAMPLES = {
    "SmolLM2: file and transformers": (_SMOL, f"transformers:{_SMOL}", "ids"),
    "GPT-2: Hub and tiktoken": ("openai-community/gpt2", "r50k_base", "ids"),
    "XLM-R: .model and JSON": (f"sp:{_XLMR}", _XLMR, "pieces"),
}
BY = Value("audit.by", "ids")
_SIDES = Value("audit.a", ""), Value("audit.b", "")
_SEEN: Value[list[str]] = Value("audit.seen", [], linked=False)

# The tab opens on these unless the sidebar has two versions of one tokenizer. They need no network.
_OPENING_SPEC = "demo-tiktoken"
_OPENING: dict[str, dict[str, str]] = {
    "example-original": {},
    "example-converted": {"pattern": "gpt2"},
}
OPENING_NOTE = (
    "An example: one vocabulary, converted with the wrong split pattern. To check your own "
    "conversion, add both versions in the sidebar."
)
_NEAR_IN_SIZE, _MOSTLY_SHARED = 0.1, 0.95
_BYTES_AND_MARKERS = 300


def offer_examples() -> None:
    st.pills(
        "Examples", list(EXAMPLES), wrap=True, **widgets.command("audit.example", _use_example)
    )


def choose(tokenizers: Sequence[Tokenizer]) -> list[str]:
    """Draw A and B, and give their names."""
    _follow_arrival(tokenizers)
    names = list(dict.fromkeys([*(choice.name for choice in selection.choices()), *_OPENING]))
    chosen = [side.get() for side in _SIDES]
    if not set(chosen) <= set(names):
        chosen = last_result("audit.pair", tuple(tokenizers), lambda: _first_pair(tokenizers))
    labels = short_labels(names)
    for place, label in enumerate("AB"):

        def change(name: str, place: int = place) -> None:
            _set([*chosen[:place], name, *chosen[place + 1 :]])

        shown = Derived(_SIDES[place].key, chosen[place], change)
        widgets.selectbox(label, shown, names, format_func=labels.__getitem__)
    return chosen


def find(name: str, tokenizers: Sequence[Tokenizer]) -> tuple[Tokenizer, str]:
    """The tokenizer with this name, and the Python that stands for it."""
    for place, tokenizer in enumerate(tokenizers):
        if tokenizer.name == name:
            return tokenizer, f"tokenizers[{place}]"
    if name not in _OPENING:
        raise Unfinished(f"{name} has not loaded yet. The sidebar shows how it stands.")
    options = "".join(f", {option}={value!r}" for option, value in _OPENING[name].items())
    return _opening(name), f"explorer.load({_OPENING_SPEC!r}{options}).renamed({name!r})"


def is_opening_example(names: Sequence[str]) -> bool:
    return set(names) == set(_OPENING)


def are_related(a: Tokenizer, b: Tokenizer) -> bool:
    """Whether one has nearly all the entries of the other."""
    one, other = set(a.vocabulary.bytes), set(b.vocabulary.bytes)
    return len(one & other) >= _MOSTLY_SHARED * min(len(one), len(other))


@cache
def _opening(name: str) -> Tokenizer:
    return load(_OPENING_SPEC, progress=None, **_OPENING[name]).renamed(name)


def _first_pair(tokenizers: Sequence[Tokenizer]) -> list[str]:
    for a, b in _nearest_first(tokenizers):
        if _are_near_in_size(a, b) and are_related(a, b):
            return [a.name, b.name]
    return list(_OPENING)


def _follow_arrival(tokenizers: Sequence[Tokenizer]) -> None:
    """A tokenizer of the user's own that is new is paired with the one that it came from."""
    chosen = [choice.name for choice in selection.choices()]
    own = [c.name for c in selection.choices() if c.tokenizer and not c.is_public]
    new = [name for name in own if name not in _SEEN.get()]
    _SEEN.set([name for name in dict.fromkeys([*_SEEN.get(), *own]) if name in chosen])
    pairs = [(a, b) for a, b in _nearest_first(tokenizers) if new and new[-1] in (a.name, b.name)]
    # A conversion that garbles its entries can still be told by its size.
    for fits in (_are_versions, _are_near_in_size):
        if pair := next((pair for pair in pairs if fits(*pair)), None):
            _set([each.name for each in pair])
            return


def _are_versions(a: Tokenizer, b: Tokenizer) -> bool:
    """Any byte-level vocabulary has all the entries of `bytes`, and that shows nothing."""
    return min(a.n_words, b.n_words) > _BYTES_AND_MARKERS and are_related(a, b)


def _are_near_in_size(a: Tokenizer, b: Tokenizer) -> bool:
    return abs(a.n_words - b.n_words) <= _NEAR_IN_SIZE * a.n_words


def _nearest_first(tokenizers: Sequence[Tokenizer]) -> list[tuple[Tokenizer, Tokenizer]]:
    """By size. Of pairs that are as near, the one that was added last."""
    pairs = list(itertools.combinations(tokenizers, 2))[::-1]
    return sorted(pairs, key=lambda pair: abs(pair[0].n_words - pair[1].n_words))


def _set(names: Sequence[str]) -> None:
    for side, name in zip(_SIDES, names, strict=True):
        side.set(name)


def _use_example(title: str) -> None:
    *names, by = EXAMPLES[title]
    with errors_shown():
        for name in names:
            selection.add_public(name)
        _set(names)
        BY.set(by)
