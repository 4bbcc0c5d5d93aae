"""One module a file format. Here: which of them a set of files is, by content."""

from collections.abc import Mapping, Sequence
from typing import Any

from explorer.core.origin import ID_MAP, Origin
from explorer.core.tokenizer import Tokenizer
from explorer.errors import ExplorerError, explained
from explorer.loading.config import read_config
from explorer.loading.files import File, digest
from explorer.loading.formats import (
    aggregate,
    fileless,
    gguf,
    merges,
    nemo,
    ranks,
    sentencepiece,
    strangers,
    tekken,
    tokenizer_json,
    transformers,
    wordpiece,
)
from explorer.loading.formats.kind import Format, Kind
from explorer.loading.options import Options

FORMATS = (
    sentencepiece.FORMAT,
    gguf.FORMAT,
    nemo.ARCHIVE,
    tekken.FORMAT,
    tokenizer_json.FORMAT,
    nemo.UNPACKED,
    ranks.FORMAT,
    merges.FORMAT,
    wordpiece.FORMAT,
)
"""In the order in which they are tried on a file: the surest signs first."""
KINDS = tuple(kind for form in FORMATS for kind in form.needs)
BY_CLASS = fileless.READERS | aggregate.READERS
"""Our own formats, which the configuration names."""

ByKind = dict[Kind | None, list[File]]


def kind_of(file: File) -> Kind | None:
    if strangers.is_stand_in(file):
        return None
    return next((kind for kind in KINDS if kind.matches(file)), None)


def read(
    files: Sequence[File],
    name: str,
    source: str,
    options: Mapping[str, Any],
    engine: str | None = None,
) -> Tokenizer:
    """Build the one tokenizer that the files hold."""
    with explained(f"Could not load {name}", "Check that its files are whole and belong together."):
        config = read_config(files)
        attached = {file.name: file.data for file in files if file.name == ID_MAP}
        taken = Options(
            Origin(name, source, digest(files), config, (), attached), options, files, engine
        )
        if reader := BY_CLASS.get(str(config.get("tokenizer_class"))):
            return reader(taken)
        by_kind: ByKind = {}
        for file in {file.sha256: file for file in files if not file.is_sidecar}.values():
            by_kind.setdefault(kind_of(file), []).append(file)
        complete = [form for form in FORMATS if all(kind in by_kind for kind in form.needs)]
        if not complete:
            strangers.refuse_stand_ins(by_kind.get(None, []))
        is_loose = all(form.is_loose for form in complete)
        if engine == "transformers" or (not engine and is_loose and transformers.decides(config)):
            return transformers.read(taken)
        chosen = _choose(complete, by_kind, name, engine)
        return chosen.read(taken, *(by_kind[kind][0] for kind in chosen.needs))


def _choose(complete: list[Format], by_kind: ByKind, name: str, engine: str | None) -> Format:
    if not complete:
        raise ExplorerError(_what_is_missing(by_kind, name))
    wanted = [form for form in complete if engine in (None, form.engine)]
    if not wanted:
        title = next(form.needs[0].title for form in FORMATS if form.engine == engine)
        raise ExplorerError(f"{name} has no {title}. Leave out {engine}: to read what it has.")
    if tokenizer_json.FORMAT in wanted:
        wanted = [tokenizer_json.FORMAT]
    wanted = [form for form in wanted if form.wins][:1] or wanted
    parts = [
        f"{file.name} ({k.title})" for form in wanted for k in form.needs for file in by_kind[k]
    ]
    if len(parts) > len(wanted[0].needs):
        choices = ", ".join(parts)
        raise ExplorerError(f"{name} holds several tokenizers: {choices}. Give the one you mean.")
    return wanted[0]


def _what_is_missing(by_kind: ByKind, name: str) -> str:
    for form in FORMATS:
        if found := [by_kind[kind][0].name for kind in form.needs if kind in by_kind]:
            lacking = next(kind.title for kind in form.needs if kind not in by_kind)
            return f"{found[0]} is half of a tokenizer: {lacking} is needed too. Give both files."
    seen = [f"{file.name} is {strangers.describe(file)}" for file in by_kind.get(None, [])[:4]]
    problem = f"{'; '.join(seen)}, not a vocabulary" if seen else f"{name} has no vocabulary file"
    forms = "; ".join(" with ".join(kind.title for kind in form.needs) for form in FORMATS)
    return f"{problem}. Give one of: {forms}."
