"""Telling by content what a set of files holds, and which reader takes it."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from explorer.core.origin import Origin
from explorer.core.tokenizer import Tokenizer
from explorer.errors import ExplorerError, explained
from explorer.loading.config import read_config
from explorer.loading.files import PREFERRED, File, digest, is_archive
from explorer.loading.options import Options


@dataclass(frozen=True)
class Format:
    needs: tuple[str, ...]
    """One file of each of these kinds."""
    reader: str
    """A function in `readers/`, imported only when it is needed."""
    engine: str | None = None


FORMATS = (
    Format(("tokenizer.json",), "huggingface.read_json"),
    Format(("SentencePiece model",), "sentencepiece.read_model", engine="sp"),
    Format(("rank file",), "tiktoken.read_ranks", engine="tiktoken"),
    Format(("vocab.json", "merges.txt"), "merges.read_pair"),
    Format(("vocab.txt",), "huggingface.read_wordpiece"),
    Format((".nemo archive",), "canary.read_archive"),
)
AGGREGATE = "CanaryTokenizer"
FILELESS = {"ByteTokenizer": "fileless.read_bytes", "MockTokenizer": "fileless.read_mock"}

_HEAD = 4096
_LFS_POINTER = b"version https://git-lfs"
_RANK_LINE = re.compile(rb"[A-Za-z0-9+/]{2,}={0,2}[ \t]+\d+")
_MERGE_LINE = re.compile(rb"\S+[ \t]\S+([ \t]\d+)?")
_SCORE_LINE = re.compile(rb"\S+\t-?[\d.e-]+")
# A SentencePiece model opens with its first piece: field 1, a length, and field 1 again.
_SENTENCEPIECE = re.compile(rb"\n[\x02-\x7f]\n[\x01-\x7f].{1,127}?\x15", re.S)
_VOCABULARY_FIELD = re.compile(rb'"vocab"\s*:\s*[\[{]')
_JSON_KEY = re.compile(rb'\{\s*"[^"\n]+"\s*:')
_FIRST_ENTRY = re.compile(rb'\s*\{\s*"(?:[^"\\]|\\.)*"\s*:\s*\d+\s*[,}]')


def kind_of(file: File) -> str | None:
    body = file.body
    head = body[:_HEAD]
    if _SENTENCEPIECE.match(head):
        return "SentencePiece model"
    if is_archive(file.name, head):
        return ".nemo archive"
    name = file.name.lower()
    # JSON under its usual name is taken even if damaged, since its reader can say where.
    if re.match(rb'\s*\{\s*"', head) or (name.endswith(".json") and _JSON_KEY.search(head)):
        if name == PREFERRED or _VOCABULARY_FIELD.search(body):
            return "vocab.json" if _is_bare_vocabulary(body) else "tokenizer.json"
        return "vocab.json" if name == "vocab.json" or _FIRST_ENTRY.match(head) else None
    lines = [line.strip() for line in head.splitlines()[: -1 if len(body) > _HEAD else None]]
    lines = list(filter(None, lines))
    if b"\0" in head or not lines or head.startswith(_LFS_POINTER):
        return None

    def mostly(pattern: re.Pattern[bytes]) -> bool:
        return sum(pattern.fullmatch(line) is not None for line in lines) * 2 > len(lines)

    if lines[0].startswith(b"#version"):
        return "merges.txt"
    if mostly(_SCORE_LINE) and not mostly(_RANK_LINE):  # The listing beside a `.model` file.
        return None
    if mostly(_RANK_LINE) and any(b"=" in line for line in lines):
        return "rank file"
    if mostly(_MERGE_LINE):
        return "merges.txt"
    return "vocab.txt" if len(lines) > 1 and mostly(re.compile(rb"\S+")) else None


def read(
    files: Sequence[File],
    name: str,
    source: str,
    options: Mapping[str, Any],
    engine: str | None = None,
) -> Tokenizer:
    """Build the one tokenizer that the files hold."""
    with explained(f"Could not load {name}", "The file is cut off or inconsistent: get it again."):
        config = read_config(files)
        taken = Options(Origin(name, source, digest(files), config), options)
        contents = [file for file in files if not file.is_sidecar]
        if not contents and config.get("tokenizer_class") in FILELESS:
            return reader(FILELESS[config["tokenizer_class"]])(taken)
        if config.get("tokenizer_class") == AGGREGATE and isinstance(config.get("langs"), dict):
            return reader("canary.read_saved")(taken, contents)
        chosen, parts = _choose(contents, name, engine)
        return reader(chosen.reader)(taken, *parts)


def reader(name: str) -> Callable[..., Tokenizer]:
    module, _, function = name.partition(".")
    return getattr(import_module(f"explorer.loading.readers.{module}"), function)


def _is_bare_vocabulary(body: bytes) -> bool:
    return bool(_FIRST_ENTRY.match(body)) and not _VOCABULARY_FIELD.search(body)


def _choose(files: list[File], name: str, engine: str | None) -> tuple[Format, list[File]]:
    by_kind: dict[str | None, list[File]] = {}
    for file in {file.sha256: file for file in files}.values():
        by_kind.setdefault(kind_of(file), []).append(file)
    wanted = [form for form in FORMATS if engine in (None, form.engine)]
    complete = [form for form in wanted if all(kind in by_kind for kind in form.needs)]
    if not complete and engine and any(by_kind):
        raise ExplorerError(
            f"{name} has no {wanted[0].needs[0]}. Leave out {engine}: to read the files that it has."
        )
    if not complete:
        raise ExplorerError(_what_is_missing(by_kind, wanted, name))
    if complete[0] is FORMATS[0]:
        complete = complete[:1]
    parts = [file for form in complete for kind in form.needs for file in by_kind[kind]]
    if len(parts) > len(complete[0].needs):
        choices = ", ".join(f"{file.name} ({kind_of(file)})" for file in parts)
        raise ExplorerError(f"{name} holds several tokenizers: {choices}. Give the one you mean.")
    return complete[0], parts


def _what_is_missing(by_kind: dict[str | None, list[File]], wanted: list[Format], name: str) -> str:
    seen = [file for files in by_kind.values() for file in files]
    for file in seen:
        if not file.body.strip():
            return f"{file.name} is empty. Download or save it again."
        if file.data.startswith(_LFS_POINTER):
            return f"{file.name} is a Git LFS pointer, not the file itself. Run git lfs pull."
        if file.data.startswith((b"\xff\xfe", b"\xfe\xff")):
            return f"{file.name} is UTF-16. Save the file as UTF-8."
    for form in wanted:
        if found := [by_kind[kind][0].name for kind in form.needs if kind in by_kind]:
            lacking = next(kind for kind in form.needs if kind not in by_kind)
            return f"{found[0]} is half of a tokenizer: {lacking} is needed too. Give both files."
    listed = ", ".join(file.name for file in seen[:8])
    forms = "; ".join(" with ".join(form.needs) for form in wanted)
    return (
        f"{name} has no vocabulary file{f': not {listed}' if seen else ''}. Give one of: {forms}."
    )
