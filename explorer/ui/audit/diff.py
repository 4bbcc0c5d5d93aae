"""The diff of two tokenizers."""

import re
from collections.abc import Sequence

import streamlit as st

from explorer import limits
from explorer.analysis.comparison import Comparison
from explorer.analysis.diffing import Diff, diff
from explorer.analysis.diffing.result import By
from explorer.core.tokenizer import Tokenizer
from explorer.support.progress import Progress
from explorer.support.text import from_utf8
from explorer.support.wording import counted
from explorer.ui.audit import pair
from explorer.ui.compare.text import compare_button
from explorer.ui.kinship import are_related
from explorer.ui.messages import caption, facts, notice, plain
from explorer.ui.session import Job, Uploads, Value, last_result, widgets
from explorer.ui.snippets import quoted
from explorer.ui.tables import downloads, file_name, show_table
from explorer.ui.token_view import show_tokens
from explorer.views import diff as tables
from explorer.views.tables import visible
from explorer.views.tokens.view import panels_of

_COMPARING: Job[Diff] = Job("audit.comparing", "Comparing")
_TEXTS, _ONLY_TEXTS = Value("audit.texts", ""), Value("audit.only_texts", False)
_FILES = Uploads("audit.files", limits.DIFF_UPLOAD_BYTES)
_WAYS: list[By] = ["ids", "pieces"]
_LINE = r"[^\r\n]+"  # `splitlines` would also take out characters that are worth trying.


def draw(tokenizers: Sequence[Tokenizer]) -> str:
    """Gives the Python that does the same."""
    pair.offer_examples()
    with st.container(horizontal=True, vertical_alignment="bottom", gap="small"):
        names = pair.choose(tokenizers)
        by = widgets.segmented(
            "Compare by",
            pair.BY,
            _WAYS,
            format_func=str.title,
            help="Pieces ignores renumbering, and goes by the bytes that each token stands for.",
        )
        with st.popover("Your texts", icon=":material/notes:"):
            text, only_texts = _own_texts()
    (a, a_code), (b, b_code) = (pair.find(name, tokenizers) for name in names)

    def compare(progress: Progress) -> Diff:
        texts = (line[0] for line in re.finditer(_LINE, text))
        return diff(a, b, texts, by=by, only_texts=only_texts, progress=progress)

    _COMPARING.follow((a, b, by, text, only_texts), compare)
    if result := _COMPARING.result():
        _verdict(result, a, b)
        if result.differences:
            _differences(result, a, b, in_sidebar=a in tokenizers and b in tokenizers)
        _changes(result)
    elif _COMPARING.has_failed:
        st.button("Compare again", on_click=_COMPARING.forget)
    if not text:
        return f"explorer.diff({a_code}, {b_code}, by={by!r})"
    return (
        f"import re\n\ntexts = re.findall({_LINE!r}, {quoted(text)})\n"
        f"explorer.diff({a_code}, {b_code}, texts, by={by!r}, only_texts={only_texts})"
    )


def _own_texts() -> tuple[str, bool]:
    """The user's lines, and whether to judge on them alone."""
    typed = widgets.text_area("Each line is tried as a text", _TEXTS, width=380)
    uploads = _FILES.draw("And each line of these UTF-8 files", width=380)
    alone = widgets.toggle("Judge on these alone", _ONLY_TEXTS)

    def read() -> str:
        files = (from_utf8(upload.getvalue(), upload.name) for upload in uploads)
        return "\n".join(filter(None, (typed, *files)))

    text = last_result("audit.texts", (typed, *(upload.file_id for upload in uploads)), read)
    return text, alone and re.search(_LINE, text) is not None


def _verdict(result: Diff, a: Tokenizer, b: Tokenizer) -> None:
    notice("success" if result.identical else "warning", result.summary)
    if pair.is_opening_example([a.name, b.name]):
        caption(pair.OPENING_NOTE)
    elif result.verdict == "same":
        caption("That is all that was tried: another text could still differ. Add your own.")
    elif result.verdict == "changed":
        caption("Another text may yet show it. The changes are listed below.")
    elif not last_result("audit.related", (a, b), lambda: are_related(a, b)):
        caption(
            "These have many entries apart, so they may well be unrelated. To check a conversion, "
            "upload it in the sidebar, or take an example above."
        )


def _differences(result: Diff, a: Tokenizer, b: Tokenizer, in_sidebar: bool) -> None:
    example = st.container()
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        count = counted(len(result.differences), "example")
        caption(f"{count}, each shrunk. Choose a row to see it above.")
        name = file_name("differences", a.name, b.name)
        downloads(result.to_frame, name, "audit.differences_file")
    frame = tables.differences(result)
    row = show_table(frame, "audit.differences", exact=("text",), on_select="rerun")
    chosen = result.differences[row or 0]
    with example:
        with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
            plain(f"At fault: {chosen.stage}. {tables.STAGES[chosen.stage]}")
            if in_sidebar:
                compare_button(chosen.text, decoded=chosen.stage == "decoder")
        show_tokens("audit_difference", chosen.text, panels_of(Comparison(chosen.text, [a, b])))
        if chosen.stage == "decoder":
            decoded = {"A decodes to": chosen.a_decoded, "B decodes to": chosen.b_decoded}
            facts({label: visible(text or "") for label, text in decoded.items()})


def _changes(result: Diff) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        st.subheader("Changes in the files", anchor=False)
        if result.changes:
            name = file_name("changes", result.a, result.b)
            downloads(result.changes_frame, name, "audit.changes_file")
    if result.changes:
        frame = tables.changes(result)
        widths = zip(frame.columns, (110, 230, 330, 330), strict=True)
        show_table(frame, "audit.changes", column_config={name: {"width": w} for name, w in widths})
    else:
        caption("None in their configuration, special tokens, vocabulary or model.")
