"""Choosing a corpus: the sample, uploads or a path, with the options for reading them."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import streamlit as st

from explorer import limits
from explorer.corpus import Corpus, Reading, Upload, open_corpus, sample
from explorer.corpus.reading.options import FORMATS, UNITS
from explorer.errors import FieldError
from explorer.ui import access
from explorer.ui.messages import errors_shown, literal, notice
from explorer.ui.state import kept, segmented
from explorer.ui.uploads import kept_uploads

_AUTOMATIC = "automatic"
_HELD = {"Upload": "uploader.held", "Path": "path"}


@dataclass(frozen=True)
class Picked:
    identity: Hashable
    """Changes when the choice or an option does: an input for `last_result`."""
    open: Callable[[], Corpus]
    """Finds and checks the files. It can be slow, and it can raise an `ExplorerError`."""
    python: str
    """Lines that set `corpus`."""
    is_sample: bool = False
    field_key: str = ""

    @contextmanager
    def errors_shown(self) -> Iterator[None]:
        """Where a table lacks the field, each of its own is one click away."""
        with errors_shown():
            try:
                yield
            except FieldError as error:
                notice("info", f"Which field holds the text? {error}")
                with st.container(horizontal=True):
                    for place, name in enumerate(error.fields):
                        st.button(
                            literal(name),
                            type="secondary" if place else "primary",
                            on_click=st.session_state.update,
                            args=[{self.field_key: name}],
                        )


def pick_corpus(prefix: str, field: str = Reading.field) -> Picked | None:
    """Draw the picker, with keys that begin with `prefix`. None until there is something to read."""
    kinds = ["Sample", "Upload", "Path"][: 2 + access.paths_allowed()]
    row = st.container(horizontal=True, vertical_alignment="center", gap="medium")
    with row:
        kind = segmented("Corpus", kinds, f"{prefix}.source", label_visibility="collapsed")
    if kind == "Sample":
        _offer_other_pages(prefix, row, field)
        row.caption(
            "A model-written demo: 16 sentences in 13 languages, and some code. "
            "What holds for it may not hold for your text."
        )
        lines = "from explorer.corpus import sample\n\ncorpus = sample()"
        return Picked("sample", lambda: open_corpus(sample()), lines, is_sample=True)
    picked = (_uploads if kind == "Upload" else _path)(prefix, row, field)
    return picked and replace(picked, field_key=_field_key(prefix, field))


def _field_key(prefix: str, field: str) -> str:
    return f"{prefix}.field" + f".{field}" * (field != Reading.field)


def _offer_other_pages(prefix: str, row: Any, field: str) -> None:
    """Corpus and Train each keep their own corpus, and can take the other's."""
    state, other = st.session_state, "train" if prefix == "corpus" else "corpus"
    kind = state.get(f"{other}.source")
    if kind in _HELD and state.get(f"{other}.{_HELD[kind]}"):
        keys = {"source", *_HELD.values(), *asdict(Reading())} - {"field"}
        values = {f"{prefix}.{k}": state[f"{other}.{k}"] for k in keys if f"{other}.{k}" in state}
        values[_field_key(prefix, field)] = state.get(f"{other}.field_in_use", field)
        row.button(f"Use your text from {other.title()}", on_click=state.update, args=[values])


def _uploads(prefix: str, row: Any, field: str) -> Picked | None:
    row.caption("Text, JSON Lines, CSV, TSV or Parquet, packed or not.", width="stretch")
    options = _options(prefix, row, field)
    uploads = kept_uploads(
        "Corpus files",
        f"{prefix}.uploader",
        limits.CORPUS_UPLOAD_BYTES,
        label_visibility="collapsed",
    )
    if not (uploads := sorted(uploads, key=lambda upload: upload.name)):
        return None

    def open_uploads() -> Corpus:
        return open_corpus([Upload(each.name, each.getvalue()) for each in uploads], **options)

    identity = (*(upload.file_id for upload in uploads), *options.items())
    return Picked(identity, open_uploads, _python([upload.name for upload in uploads], options))


def _path(prefix: str, row: Any, field: str) -> Picked | None:
    typed = row.text_input(
        "Path",
        placeholder="A file or folder on this machine",
        label_visibility="collapsed",
        key=f"{prefix}.path",
        persist_state="session",
    )
    options = _options(prefix, row, field)
    if not typed.strip():
        return None

    def open_path() -> Corpus:
        return open_corpus(access.local_path(typed), check_path=_is_shared, **options)

    return Picked(
        (typed, *options.items()), open_path, _python([typed.strip().strip('"')], options)
    )


def _is_shared(path: Path) -> None:
    """A link in a shared folder can point out of it."""
    access.local_path(str(path))


def _options(prefix: str, row: Any, field: str) -> dict[str, Any]:
    """The reading options that differ from the defaults."""

    def choose(label: str, choices: tuple[str, ...], key: str, help: str) -> str | None:
        state = kept(f"{prefix}.{key}", _AUTOMATIC)
        chosen = st.selectbox(label, [_AUTOMATIC, *choices], help=help, **state)
        return chosen if chosen in choices else None

    with row.popover("Reading", icon=":material/tune:", type="tertiary"):
        chosen = {
            "unit": choose(
                "A document of a text file is a",
                UNITS,
                "unit",
                "Automatic: a line for several files with as many lines, else a file.",
            ),
            "field": st.text_input(
                "Field of a table",
                help="A column, or a path such as `turns[].text`.",
                **kept(_field_key(prefix, field), field),
            )
            or field,
            "group_by": st.text_input(
                "Group by",
                placeholder=_AUTOMATIC,
                help="`file`, `all`, a column, or a path such as `messages[].role`. "
                "Automatic: by file for files with as many lines.",
                **kept(f"{prefix}.group_by", ""),
            ).strip()
            or None,
            "read_as": choose("Format", FORMATS, "read_as", "Automatic: by extension."),
            "quotes": st.toggle(
                "Quotes enclose CSV and TSV cells", **kept(f"{prefix}.quotes", True)
            ),
        }
    st.session_state[f"{prefix}.field_in_use"] = chosen["field"]
    defaults = asdict(Reading())
    return {name: value for name, value in chosen.items() if value != defaults[name]}


def _python(paths: list[str], options: dict[str, Any]) -> str:
    listed = ", ".join(f"Path({path!r})" for path in paths)
    arguments = "".join(f", {name}={value!r}" for name, value in options.items())
    return (
        "from pathlib import Path\nfrom explorer.corpus import open_corpus\n\n"
        f"corpus = open_corpus([{listed}]{arguments})"
    )
