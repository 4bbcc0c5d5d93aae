"""Which files of a source belong to its tokenizer, and how much of each is read."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import IO

from explorer.errors import ExplorerError, explained
from explorer.loading.files import HEAD_BYTES, TEMPLATES, File, check_size, is_companion
from explorer.loading.formats import KINDS, tokenizer_json
from explorer.loading.formats.kind import Kind
from explorer.loading.sources.folder import Folder, LocalFolder
from explorer.support.wording import listed

# Files of the families that only transformers reads are named in many ways.
_LIKE_A_VOCABULARY = re.compile(r".*(vocab|merges|tokeniz|codes|ranks).*|dict\.txt", re.I)
_WEIGHTS = re.compile(r".*\.(bin|pt|pth|ckpt|pkl|h5|onnx|safetensors|msgpack|npz)", re.I)
_NEVER_A_VOCABULARY = re.compile(rf"\..*|.*\.(py|pyc|md|zip|png|ipynb)|{_WEIGHTS.pattern}", re.I)
_MOST_UNNAMED = 20


def from_path(path: Path, *, everything: bool = False) -> list[File]:
    """A file, or the files of a folder that belong to its tokenizer."""
    with explained(f"Could not read {path}", "Check the path and its permissions."):
        if path.is_dir():
            return from_folder(LocalFolder(path), everything=everything)
        if not path.is_file():
            raise ExplorerError(f"There is no file or folder {path}. Check the path.")
        with path.open("rb") as stream:
            return [from_stream(path.name, stream)]


def from_folder(folder: Folder, *, everything: bool = False) -> list[File]:
    """`tokenizer.json` keeps other vocabularies out, unless `everything` is wanted."""
    top = sorted(name for name in folder.sizes if "/" not in name)
    templates = [n for n in folder.sizes if re.fullmatch(rf"{TEMPLATES}/[\w.-]+\.jinja", n)]
    companions = [n for n in top if is_companion(n) and not _is_stray_template(n)] + templates
    names = _vocabularies(folder.name, top, everything) or _unnamed(folder, top)
    if not names:
        _refuse_unless_fileless(folder, companions)
    folder.check(names + companions)
    return [from_member(folder, name) for name in names + companions]


def from_member(folder: Folder, name: str) -> File:
    if (kind := _named_kind(name)) and kind.extract:
        with folder.open(name) as stream:
            return from_stream(name, stream, is_remote=folder.is_remote)
    check_size(name, folder.sizes[name])
    return File(name, folder.read(name))


def from_stream(name: str, stream: IO[bytes], *, is_remote: bool = False) -> File:
    """Of a file that holds weights too, only what its tokenizer needs."""
    opening = File(name, stream.read(HEAD_BYTES))
    size = stream.seek(0, 2) if not is_remote else None
    stream.seek(0)
    for kind in KINDS:
        if kind.extract and kind.matches(opening):
            return File(name, kind.extract(stream, name, is_remote))
    if size is None:
        return opening  # It is not what its name says, and its opening tells what it is.
    check_size(name, size)
    return File(name, stream.read())


def from_uploads(files: Sequence[File]) -> list[File]:
    """Files that were chosen one by one may have any names, but among them may be a whole repo's."""
    kept = [file for file in files if not _NEVER_A_VOCABULARY.fullmatch(file.name)] or list(files)
    if not any(file.name.lower() == tokenizer_json.NAME for file in kept):
        return kept
    return [file for file in kept if file.is_sidecar or file.name.lower() == tokenizer_json.NAME]


def may_hold_vocabulary(name: str) -> bool:
    if is_companion(name) or _NEVER_A_VOCABULARY.fullmatch(name):
        return False
    return bool(_named_kind(name) or _LIKE_A_VOCABULARY.fullmatch(name))


def _vocabularies(where: str, names: Iterable[str], everything: bool) -> list[str]:
    """A file that holds weights is opened only when no other will do."""
    small: list[str] = []
    large: dict[Kind, list[str]] = {}
    for name in filter(may_hold_vocabulary, names):
        kind = _named_kind(name)
        (large.setdefault(kind, []) if kind and kind.extract else small).append(name)
    preferred = [name for name in small if name.lower() == tokenizer_json.NAME]
    # Beside a GGUF file, a name that only sounds like a vocabulary's is that of a note or a checksum.
    if any(map(_named_kind, small)) or not large:
        return preferred if preferred and not everything else small
    distinct = [name for kind, found in large.items() for name in kind.distinct(found)]
    if len(distinct) > 1:
        raise ExplorerError(
            f"{where} holds several tokenizers: {listed(distinct)}. Give the one you mean."
        )
    return distinct


def _unnamed(folder: Folder, top: list[str]) -> list[str]:
    """Where no name gives a vocabulary away and no model is described, the content has to."""
    names = [name for name in top if name.endswith((".json", ".txt")) and not is_companion(name)]
    return names if "config.json" not in top and len(names) <= _MOST_UNNAMED else []


def _refuse_unless_fileless(folder: Folder, companions: list[str]) -> None:
    """Some tokenizers, such as ByT5's, are only a configuration."""
    inner = {
        posixpath.dirname(name)
        for name in folder.sizes
        if may_hold_vocabulary(posixpath.basename(name))
    }
    has_config = "tokenizer_config.json" in map(str.lower, companions)
    if inner and not has_config:
        remedy = f"Try {listed([posixpath.join(folder.name, name) for name in sorted(inner)])}."
        raise ExplorerError(f"{folder.name} has no tokenizer files of its own. {remedy}")
    if not has_config:
        weights = any(map(_WEIGHTS.fullmatch, folder.sizes))
        raise ExplorerError(
            f"{folder.name} has a model's weights, but no tokenizer files. "
            "Choose the model that it is based on."
            if weights
            else f"{folder.name} has no tokenizer files. Check that it is the one you mean."
        )


def _named_kind(name: str) -> Kind | None:
    return next((kind for kind in KINDS if re.fullmatch(kind.names, name, re.I)), None)


def _is_stray_template(name: str) -> bool:
    return name.lower().endswith(".jinja") and name.lower() != "chat_template.jinja"
