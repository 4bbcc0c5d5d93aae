"""Choosing the two tokenizers of a diff."""

from collections.abc import Callable, Sequence
from functools import cache

import streamlit as st

from explorer.core.tokenizer import Tokenizer
from explorer.loading import load
from explorer.ui.kinship import Pair, are_near_in_size, are_related, are_versions, nearest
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


@cache
def _opening(name: str) -> Tokenizer:
    return load(_OPENING_SPEC, progress=None, **_OPENING[name]).renamed(name)


def _first_pair(tokenizers: Sequence[Tokenizer]) -> list[str]:
    pair = nearest(tokenizers, lambda a, b: are_near_in_size(a, b) and are_related(a, b))
    return [each.name for each in pair] if pair else list(_OPENING)


def _follow_arrival(tokenizers: Sequence[Tokenizer]) -> None:
    """A tokenizer of the user's own that is new is paired with the one that it came from."""
    chosen = [choice.name for choice in selection.choices()]
    own = [c.name for c in selection.choices() if c.tokenizer and not c.is_public]
    new = [name for name in own if name not in _SEEN.get()]
    _SEEN.set([name for name in dict.fromkeys([*_SEEN.get(), *own]) if name in chosen])
    if not new:
        return

    def with_new(fits: Callable[[Tokenizer, Tokenizer], bool]) -> Pair | None:
        return nearest(tokenizers, lambda a, b: new[-1] in (a.name, b.name) and fits(a, b))

    # A conversion that garbles its entries can still be told by its size.
    if pair := with_new(are_versions) or with_new(are_near_in_size):
        _set([each.name for each in pair])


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
