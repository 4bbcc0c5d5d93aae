"""Choosing a corpus: the sample, uploads or a path, with the options for reading them."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from itertools import chain, count
from pathlib import Path
from typing import Any

import streamlit as st

from explorer import limits
from explorer.corpus import Corpus, Reading, Upload, open_corpus, sample
from explorer.corpus.reading.options import FORMATS, UNITS
from explorer.errors import FieldError
from explorer.ui import access
from explorer.ui.messages import caption, errors_shown, literal, notice
from explorer.ui.session import Derived, Uploads, Value, one_of, overwrite, widgets

_AUTOMATIC = "automatic"
_QUOTES = {_AUTOMATIC: None, "enclose cells": True, "are text": False}


class _Form:
    """What one page remembers of its corpus."""

    def __init__(self, page: str, field: str = Reading.field) -> None:
        self.page = page
        self.kind = Value(f"{page}.source", "Sample")
        self.uploads = Uploads(f"{page}.uploads", limits.CORPUS_UPLOAD_BYTES)
        self.path = Value(f"{page}.path", "", linked=False)
        self.unit = Value(f"{page}.unit", _AUTOMATIC)
        self.field = Value(
            f"{page}.field" if field == Reading.field else f"{page}.field.{field}", field
        )
        self.field_in_use = Value(f"{page}.field_in_use", field, linked=False)
        self.group_by = Value(f"{page}.group_by", "")
        self.read_as = Value(f"{page}.read_as", _AUTOMATIC)
        self.quotes: Value[bool | None] = Value(f"{page}.quotes", None, one_of(_QUOTES.values()))

    @property
    def has_own_text(self) -> bool:
        return bool({"Upload": self.uploads.get(), "Path": self.path.get()}.get(self.kind.get()))

    def take(self, other: "_Form") -> None:
        names = ("kind", "path", "unit", "group_by", "read_as", "quotes")
        changes = {getattr(self, name): getattr(other, name).get() for name in names}
        changes[self.field] = other.field_in_use.get()
        changes |= self.uploads.copied_from(other.uploads)
        overwrite(f"Your corpus in {self.page.title()}", changes)


@dataclass(frozen=True)
class Picked:
    identity: Hashable
    """Changes when the choice or an option does: an input for `last_result`."""
    open: Callable[[], Corpus]
    """Finds and checks the files. It can be slow, and it can raise an `ExplorerError`."""
    python: str
    """Lines that set `corpus`."""
    is_sample: bool = False
    field: Value[str] | None = None

    @contextmanager
    def errors_shown(self) -> Iterator[None]:
        """Where a table lacks the field, each of its own is one click away."""
        with errors_shown():
            try:
                yield
            except FieldError as error:
                problem = str(error).partition("; the fields are")[0]  # The buttons say the rest.
                notice("info", f"Which field holds the text? In {problem}.")
                with st.container(horizontal=True):
                    choose = self.field.set if self.field else None
                    for name in error.fields:
                        st.button(literal(name), on_click=choose, args=[name])
                if len(error.fields) > 1:
                    both = " + ".join(error.fields[:2])
                    caption(f"To compare several, give them under Reading, as in {both}.")


def pick_corpus(page: str, field: str = Reading.field) -> Picked | None:
    """Draw a page's picker. None until there is something to read."""
    form = _Form(page, field)
    kinds = ["Sample", "Upload", "Path"] if access.paths_allowed() else ["Sample", "Upload"]
    row = st.container(horizontal=True, vertical_alignment="center", gap="medium")
    with row:
        kind = widgets.segmented("Corpus", form.kind, kinds, label_visibility="collapsed")
    if kind == "Sample":
        # Corpus and Train each keep their own corpus, and can take the other's.
        other = _Form("train" if page == "corpus" else "corpus")
        if other.has_own_text:
            row.button(f"Use your text from {other.page.title()}", on_click=form.take, args=[other])
        row.caption(
            "A model-written demo: 16 sentences in 13 languages, and some code. "
            "What holds for it may not hold for your text."
        )
        lines = "from explorer.corpus import sample\n\ncorpus = sample()"
        return Picked("sample", lambda: open_corpus(sample()), lines, is_sample=True)
    picked = (_uploads if kind == "Upload" else _path)(form, row)
    return picked and replace(picked, field=form.field)


def _uploads(form: _Form, row: Any) -> Picked | None:
    row.caption("Text, JSON, CSV, Excel, Parquet, Arrow or archives.", width="stretch")
    options = _options(form, row)
    if not (files := form.uploads.draw("Corpus files", label_visibility="collapsed")):
        return None
    uploads = named_uploads(files)
    identity = (*sorted(file.file_id for file in files), *options.items())
    python = _python([upload.name for upload in uploads], options)
    return Picked(identity, lambda: open_corpus(uploads, **options), python)


def _path(form: _Form, row: Any) -> Picked | None:
    with row:
        typed = widgets.text_input(
            "Path",
            form.path,
            placeholder="A file or folder on this machine",
            label_visibility="collapsed",
        )
    options = _options(form, row)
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


def _options(form: _Form, row: Any) -> dict[str, Any]:
    """The reading options that differ from the defaults."""

    def choose(label: str, choices: tuple[str, ...], value: Value[str], help: str) -> str | None:
        chosen = widgets.selectbox(label, value, [_AUTOMATIC, *choices], help=help)
        return chosen if chosen in choices else None

    with row.popover("Reading", icon=":material/tune:", type="tertiary"):
        chosen: dict[str, Any] = {
            "unit": choose(
                "A document of a text file is a",
                UNITS,
                form.unit,
                "Automatic: a line for files that run line for line, else a file.",
            ),
            "field": widgets.text_input(
                "Field of a table",
                form.field,
                help="A column, or a path such as `turns[].text`. In `en + de`, each is a group.",
            )
            or form.field.default,
            "group_by": widgets.text_input(
                "Group by",
                form.group_by,
                placeholder=_AUTOMATIC,
                help="`file`, `all`, a column, or a path such as `messages[].role`. "
                "Automatic: by file for files that run line for line.",
            ).strip()
            or None,
            "read_as": choose("Format", FORMATS, form.read_as, "Automatic: by extension."),
            "quotes": _pick_quotes(form.quotes),
        }
    form.field_in_use.set(str(chosen["field"]))
    if len(fields := fields_in(str(chosen["field"]))) > 1:
        chosen["field"] = fields
    defaults = asdict(Reading())
    return {name: value for name, value in chosen.items() if value != defaults[name]}


def fields_in(typed: str) -> tuple[str, ...]:
    """A comma would not do: the names of columns often have one.

    >>> fields_in("C++ + Notes, if any")
    ('C++', 'Notes, if any')
    """
    return tuple(filter(None, map(str.strip, typed.split(" + "))))


def _pick_quotes(quotes: Value[bool | None]) -> bool | None:
    shown = next(label for label, value in _QUOTES.items() if value is quotes.get())
    control = Derived(quotes.key, shown, lambda label: quotes.set(_QUOTES[label]))
    help = "Automatic: they enclose cells, and a row that leaves doubt is refused."
    return _QUOTES[widgets.selectbox("Quotes in CSV and TSV", control, _QUOTES, help=help)]


def named_uploads(files: Sequence[Any]) -> list[Upload]:
    """In the order of their names. The second of one name is `en (2).txt`."""
    uploads: dict[str, Upload] = {}
    for file in sorted(files, key=lambda file: file.name):
        stem, dot, suffixes = file.name.partition(".")
        numbered = (f"{stem} ({number}){dot}{suffixes}" for number in count(2))
        name = next(name for name in chain([file.name], numbered) if name not in uploads)
        uploads[name] = Upload(name, file.getvalue())
    return list(uploads.values())


def paths_in_python(paths: list[str]) -> str:
    return f"[{', '.join(f'Path({path!r})' for path in paths)}]"


def _python(paths: list[str], options: dict[str, Any]) -> str:
    arguments = "".join(f", {name}={value!r}" for name, value in options.items())
    return (
        "from pathlib import Path\nfrom explorer.corpus import open_corpus\n\n"
        f"corpus = open_corpus({paths_in_python(paths)}{arguments})"
    )
