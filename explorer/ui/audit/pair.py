"""The diff of two chosen tokenizers."""

import itertools
import re
from collections.abc import Sequence

import streamlit as st

from explorer import limits
from explorer.analysis.comparison import Comparison
from explorer.analysis.diffing import Diff, diff
from explorer.analysis.diffing.result import By
from explorer.core.tokenizer import Tokenizer
from explorer.support.text import from_utf8
from explorer.ui.compare.text import compare_button
from explorer.ui.messages import caption, errors_shown, notice, plain
from explorer.ui.session import (
    Uploads,
    Value,
    last_result,
    selection,
    widgets,
)
from explorer.ui.snippets import quoted
from explorer.ui.tables import downloads, file_name, show_table
from explorer.ui.token_view import show_tokens
from explorer.views import diff as tables
from explorer.views.palette import short_labels
from explorer.views.tokens.view import panels_of

_SMOL, _XLMR = "HuggingFaceTB/SmolLM2-135M-Instruct", "FacebookAI/xlm-roberta-base"
EXAMPLES = {
    "SmolLM2: file and transformers": (_SMOL, f"transformers:{_SMOL}", "ids"),
    "GPT-2: Hub and tiktoken": ("openai-community/gpt2", "r50k_base", "ids"),
    "XLM-R: .model and JSON": (f"sp:{_XLMR}", _XLMR, "pieces"),
}
_A, _B = Value("audit.a", ""), Value("audit.b", "")
_BY = Value("audit.by", "ids")
_TEXTS = Value("audit.texts", "")
_FILES = Uploads("audit.files", limits.DIFF_UPLOAD_BYTES)
_SEEN: Value[list[str]] = Value("audit.seen", [], linked=False)
_UNRELATED = 0.01
_LINE = r"[^\r\n]+"  # `splitlines` would also take out characters that are worth trying.


def draw(tokenizers: Sequence[Tokenizer]) -> str:
    """Gives the Python that does the same."""
    st.pills(
        "Examples", list(EXAMPLES), wrap=True, **widgets.command("audit.example", _use_example)
    )
    names = [choice.name for choice in selection.choices()]
    if len(names) < 2:
        notice(
            "info", "A diff needs two tokenizers. Add another in the sidebar, or take an example."
        )
        return "explorer.diff(tokenizers[0], tokenizers[0])"
    with st.container(horizontal=True, vertical_alignment="bottom", gap="small"):
        chosen = _pick(names, _closest(tokenizers) or names[:2], _arrival(tokenizers))
        ways: list[By] = ["ids", "pieces"]
        by = widgets.segmented(
            "Compare by",
            _BY,
            ways,
            format_func=str.title,
            help="Pieces ignores renumbering, and goes by the bytes that each token stands for.",
        )
        with st.popover("Your texts", icon=":material/notes:"):
            text = _own_text()
    places = {tokenizer.name: place for place, tokenizer in enumerate(tokenizers)}
    if missing := [name for name in chosen if name not in places]:
        notice("info", f"{missing[0]} has not loaded yet. The sidebar shows how it stands.")
        return ""
    a, b = (tokenizers[places[name]] for name in chosen)
    with st.spinner("Trying probes and every token…"):
        result = last_result(
            "audit.diff",
            (a, b, by, text),
            lambda: diff(a, b, re.findall(_LINE, text), by=by),
        )
    notice("success" if result.identical else "warning", result.summary)
    if result.identical:
        caption("That is all that was tried: another text could still differ. Add your own.")
    else:
        if abs(a.n_words - b.n_words) > _UNRELATED * a.n_words:
            caption(
                "These differ in size, so they may well be unrelated. To check a conversion, "
                "upload it in the sidebar, or take an example above."
            )
        _differences(result, a, b)
    _changes(result)
    own = f"import re\n\ntexts = re.findall({_LINE!r}, {quoted(text)})\n"
    pair = ", ".join(f"tokenizers[{places[name]}]" for name in chosen)
    return f"{own * bool(text)}explorer.diff({pair}{', texts' * bool(text)}, by={by!r})"


def _use_example(name: str) -> None:
    with errors_shown():
        for spec in EXAMPLES[name][:2]:
            selection.add_public(spec)
        for value, chosen in zip((_A, _B, _BY), EXAMPLES[name], strict=True):
            value.set(chosen)


def _arrival(tokenizers: Sequence[Tokenizer]) -> list[str]:
    """The pair for a tokenizer of the user's own that is new since the last run, if there is one."""
    chosen = [choice.name for choice in selection.choices()]
    own = [c.name for c in selection.choices() if c.tokenizer and not c.is_public]
    new = [name for name in own if name not in _SEEN.get()]
    _SEEN.set([name for name in dict.fromkeys([*_SEEN.get(), *own]) if name in chosen])
    return _closest(tokenizers, new[-1]) if new else []


def _closest(tokenizers: Sequence[Tokenizer], including: str | None = None) -> list[str]:
    """The two that are nearest in size are the likeliest to be versions of one another."""
    every = itertools.combinations(tokenizers, 2)
    pairs = [(a, b) for a, b in every if including in (None, a.name, b.name)][::-1]
    nearest = min(pairs, key=lambda pair: abs(pair[0].n_words - pair[1].n_words), default=())
    return [tokenizer.name for tokenizer in nearest]


def _pick(names: list[str], defaults: list[str], arrival: list[str]) -> list[str]:
    labels = short_labels(names)
    if arrival or any(side.get() not in names for side in (_A, _B)):
        for side, name in zip((_A, _B), arrival or defaults, strict=True):
            side.set(name)
    return [
        widgets.selectbox(label, side, names, format_func=labels.__getitem__)
        for label, side in (("A", _A), ("B", _B))
    ]


def _own_text() -> str:
    typed = widgets.text_area("Each line is tried as a text", _TEXTS, width=380)
    uploads = _FILES.draw("And each line of these UTF-8 files", width=380)

    def read() -> str:
        files = (from_utf8(upload.getvalue(), upload.name) for upload in uploads)
        return "\n".join(filter(None, (typed, *files)))

    return last_result("audit.texts", (typed, *(upload.file_id for upload in uploads)), read)


def _differences(result: Diff, a: Tokenizer, b: Tokenizer) -> None:
    example = st.container()
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        caption(f"{len(result.differences):,} examples, each shrunk. Choose a row to see it above.")
        downloads(
            result.to_frame, file_name("differences", a.name, b.name), "audit.differences_file"
        )
    key = "audit.differences"
    row = show_table(tables.differences(result), key, exact=("text",), on_select="rerun")
    chosen = result.differences[row or 0]
    with example:
        with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
            plain(f"At fault: {chosen.stage}. {tables.STAGES[chosen.stage]}")
            compare_button(chosen.text)
        show_tokens("audit_difference", chosen.text, panels_of(Comparison(chosen.text, [a, b])))


def _changes(result: Diff) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        st.subheader("Configuration, special tokens and vocabulary", anchor=False)
        if result.changes:
            downloads(result.changes_frame, "changes", "audit.changes_file")
    if result.changes:
        show_table(tables.changes(result), "audit.changes", column_config={"item": {"width": 160}})
    else:
        caption("The two declare the same.")
