"""CTRL's control codes."""

from collections.abc import Sequence
from contextlib import suppress

import pandas as pd
import streamlit as st

from explorer.core.tokenizer import Tokenizer
from explorer.errors import ExplorerError
from explorer.prompts import ctrl_codes
from explorer.prompts.ctrl_codes import CONTROL_CODES
from explorer.ui.messages import errors_shown, facts, notice
from explorer.ui.session import (
    Derived,
    Value,
    last_result,
    overwrite,
    selection,
    widgets,
)
from explorer.ui.snippets import quoted
from explorer.ui.special_tokens.panels import show_each
from explorer.ui.tables import downloads, show_table
from explorer.views.palette import short_labels

_PROMPT = Value("special_tokens.prompt", "Wikipedia The snowy owl is")
_CHOSEN_CODE = Value("special_tokens.code", "Wikipedia")


def draw(tokenizers: Sequence[Tokenizer]) -> str:
    st.caption(
        "CTRL learned 55 ordinary words that choose a style when they come first in a prompt. "
        "They are not special tokens, and their case matters."
    )
    ctrl = [t for t in tokenizers if t.has_control_codes]
    if not ctrl:
        _offer_ctrl()
    tokenizers = ctrl or tokenizers
    first = "".join(_PROMPT.get().split()[:1])
    left, right = st.columns([1, 3])
    with left:
        code = Derived("special.code", first if first in CONTROL_CODES else None, _start)
        widgets.selectbox("Control code", code, CONTROL_CODES)
    with right:
        prompt = widgets.text_area("Prompt", _PROMPT, height=68)

    warnings = st.container()
    cuts = show_each("codes", prompt, tokenizers, lambda t: t.tokenize(prompt))
    usable = [tokenizer for tokenizer in tokenizers if tokenizer.name in cuts]
    with warnings, errors_shown():
        found = dict.fromkeys(ctrl_codes.control_code_warning(t, prompt) for t in usable)
        if any(found):
            notice("warning", "\n".join(filter(None, found)))
    _check_all(tokenizers)
    return (
        "from explorer.prompts.ctrl_codes import check_control_codes, control_code_warning\n\n"
        f"for tokenizer in tokenizers:\n"
        f"    print(control_code_warning(tokenizer, {quoted(prompt)}))\n"
        "    print(check_control_codes(tokenizer))"
    )


def _start(code: str | None) -> None:
    """A code replaces one that was chosen here. A typed first word may be meant as a word."""
    prompt = _PROMPT.get()
    if not code:
        return
    if prompt.split()[:1] == [_CHOSEN_CODE.get()]:
        overwrite("Your prompt", {_PROMPT: ctrl_codes.with_control_code(code, prompt)})
    else:
        _PROMPT.set(f"{code} {prompt.lstrip()}")
    _CHOSEN_CODE.set(code)


def _offer_ctrl() -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        notice("info", "No CTRL tokenizer is selected, so the codes are checked against these.")
        for name in ("Salesforce/ctrl", "demo-ctrl"):
            st.button(
                f"Add {name}",
                on_click=selection.add_public,
                args=[name],
                disabled=selection.is_full(),
            )


def _check_all(tokenizers: Sequence[Tokenizer]) -> None:
    def check() -> dict[str, pd.DataFrame]:
        checks = {}
        for tokenizer in tokenizers:
            with suppress(ExplorerError):  # Its panel says why.
                checks[labels[tokenizer.name]] = ctrl_codes.check_control_codes(tokenizer)
        return checks

    labels = short_labels([tokenizer.name for tokenizer in tokenizers])
    if not (checks := last_result("special.checks", tuple(tokenizers), check)):
        return
    st.subheader("Every code in the vocabulary", anchor=False)
    facts(
        {
            label: " · ".join(
                f"{status}: {n}" for status, n in rows["status"].value_counts().items()
            )
            for label, rows in checks.items()
        }
    )
    table = pd.concat(checks, names=["tokenizer"]).reset_index(0).sort_index(kind="stable")
    show_table(table, "special_tokens.codes")
    downloads(lambda: table, "control-codes", "special_tokens.codes_file")
