"""Writing a tokenizer's files without leaving half of them, or losing any that were there."""

import json
import re
import tempfile
import warnings
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from explorer.errors import ExplorerError, explained
from explorer.support.wording import listed

CONFIG = "tokenizer_config.json"
_REMEDY = "Choose a folder that you can write to."
_LOCK_SECONDS = 30
# What `save` writes. To overwrite a tokenizer is to replace these.
_OWN = re.compile(
    r"tokenizer(_config\.json|\.(json|model|tiktoken|gguf))|tekken\.json|vocab\.json|merges\.txt"
    r"|canary\..+\.model|id_map\.json"
)
# Left beside newer files, any of these could be read in their place or change their meaning.
_FOREIGN = re.compile(
    r"special_tokens_map\.json|added_tokens\.json|chat_template\.jinja|additional_chat_templates"
    r"|.*\.(model|spm)(\.v\w+)?|.*\.(tiktoken|bpe)|.*tekken.*\.json|(.*vocab|encoder)\.json"
    r"|.*(merges|vocab)\.txt|model_config\.yaml",
    re.I,
)


class SetAside(UserWarning):
    """Files of the earlier tokenizer were moved into a subfolder."""


def json_file(content: Any) -> bytes:
    return json.dumps(content, ensure_ascii=False, indent=1).encode() + b"\n"


def merges_file(merges: Iterable[tuple[str, str]]) -> bytes:
    return "".join(["#version: 0.2\n", *(f"{left} {right}\n" for left, right in merges)]).encode()


def check_free(folder: Path, overwrite: bool, corpus: Iterable[Path] = ()) -> None:
    """Refuse now what would fail after the work, or would cost a file of the `corpus`."""
    with explained(f"Could not save to {folder}", _REMEDY):
        nearest = _nearest(folder)
        with tempfile.TemporaryDirectory(dir=nearest, prefix=".saving-") as scratch:
            Path(scratch, folder.resolve().relative_to(nearest)).mkdir(parents=True, exist_ok=True)
        read = {path.resolve() for path in corpus}
        for name in _present(folder):
            if (folder / name).resolve() in read:
                raise ExplorerError(
                    f"{folder / name} is part of the corpus, and has the name of a tokenizer's "
                    "file. Save to another folder, or rename it."
                )
        _check_unused(folder, overwrite)


def write_folder(folder: Path, files: Mapping[str, bytes], overwrite: bool) -> None:
    """Write everything aside first and then move it in. Unrelated files are left alone."""
    from filelock import SoftFileLock

    with explained(f"Could not save to {folder}", _REMEDY):
        _check_unused(folder, overwrite)
        with tempfile.TemporaryDirectory(dir=_nearest(folder), prefix=".saving-") as scratch:
            staged = Path(scratch, "new")
            for name, data in files.items():
                (staged / name).parent.mkdir(parents=True, exist_ok=True)
                (staged / name).write_bytes(data)
            folder.parent.mkdir(parents=True, exist_ok=True)
            if not folder.exists():
                with suppress(OSError):  # Another process has just made it.
                    staged.rename(folder)
                    return
            with SoftFileLock(folder / ".saving.lock", timeout=_LOCK_SECONDS):
                _check_unused(folder, overwrite)
                aside = _move_in(staged, folder)
    if aside:
        warnings.warn(aside, stacklevel=3)


def _move_in(staged: Path, folder: Path) -> SetAside | None:
    """What `save` could not write again, such as a chat template, is kept in a subfolder."""
    new, old = {path.name for path in staged.iterdir()}, _present(folder)
    aside = next(path for n in count(1) if not (path := folder / f"replaced-{n}").exists())
    foreign = [name for name in old if not _OWN.fullmatch(name)]
    for name in foreign:
        aside.mkdir(exist_ok=True)
        (folder / name).rename(aside / name)
    for name in new:
        (staged / name).replace(folder / name)
    for name in set(old) - new - set(foreign):
        (folder / name).unlink()
    return (
        SetAside(f"Moved {listed(foreign)} of the earlier tokenizer to {aside}.")
        if foreign
        else None
    )


def _nearest(folder: Path) -> Path:
    """The folder, or the nearest above it that exists."""
    whole = folder.resolve()
    found = next(path for path in (whole, *whole.parents) if path.exists())
    if not found.is_dir():
        raise ExplorerError(f"{found} is a file. {_REMEDY}")
    return found


def _present(folder: Path) -> list[str]:
    names = (path.name for path in folder.iterdir()) if folder.is_dir() else ()
    return sorted(name for name in names if _OWN.fullmatch(name) or _FOREIGN.fullmatch(name))


def _check_unused(folder: Path, overwrite: bool) -> None:
    if not overwrite and (present := _present(folder)):
        raise ExplorerError(
            f"{folder} already holds a tokenizer ({listed(present)}). "
            "Choose another folder, or ask to overwrite it."
        )
