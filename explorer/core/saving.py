"""Writing a tokenizer's files without leaving half of them."""

import json
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from explorer.errors import ExplorerError, explained

CONFIG = "tokenizer_config.json"
_REMEDY = "Choose a folder that you can write to."
# Left beside newer files, any of these would be read in their place or change their meaning.
_TOKENIZER_FILES = (
    *(CONFIG, "special_tokens_map.json", "added_tokens.json", "chat_template.jinja"),
    *("tokenizer.json", "tokenizer.model", "tokenizer.tiktoken"),
    *("vocab.json", "merges.txt", "vocab.txt"),
)


def json_file(content: Any) -> bytes:
    return json.dumps(content, ensure_ascii=False, indent=1).encode() + b"\n"


def merges_file(merges: Iterable[tuple[str, str]]) -> bytes:
    return "".join(["#version: 0.2\n", *(f"{left} {right}\n" for left, right in merges)]).encode()


def check_free(folder: Path, overwrite: bool, also: Iterable[str] = ()) -> list[str]:
    """The tokenizer files that a folder holds. Any is an error, unless they may be overwritten."""
    with explained(f"Could not save to {folder}", _REMEDY):
        if folder.is_file():
            raise ExplorerError(f"{folder} is a file. {_REMEDY}")
        names = {*_TOKENIZER_FILES, *also, *(path.name for path in folder.glob("canary.*.model"))}
        present = sorted(name for name in names if (folder / name).exists())
    if present and not overwrite:
        raise ExplorerError(
            f"{folder} already holds a tokenizer ({', '.join(present)}). "
            "Choose another folder, or ask to overwrite it."
        )
    return present


def write_folder(folder: Path, files: Mapping[str, bytes], overwrite: bool) -> None:
    """Write everything aside first and then move it in. Unrelated files are left alone."""
    with explained(f"Could not save to {folder}", _REMEDY):
        present = check_free(folder, overwrite, files)
        folder.parent.mkdir(parents=True, exist_ok=True)
        beside = folder if folder.exists() else folder.parent
        with tempfile.TemporaryDirectory(dir=beside, prefix=".saving-") as scratch:
            staged = Path(scratch, "new")
            for name, data in files.items():
                (staged / name).parent.mkdir(parents=True, exist_ok=True)
                (staged / name).write_bytes(data)
            if not folder.exists():
                staged.rename(folder)
                return
            for name in files:
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (staged / name).replace(folder / name)
            for name in set(present).difference(files):
                (folder / name).unlink()
