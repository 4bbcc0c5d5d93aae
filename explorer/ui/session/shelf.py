"""Tokenizers trained on the user's own machine, as saved folders in their data folder."""

import os
import shutil
import threading
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from explorer.core.tokenizer import Tokenizer
from explorer.errors import ExplorerError, explained
from explorer.support.wording import unused_name
from explorer.ui import access

DATA_VARIABLE = "EXPLORER_DATA"
_naming = threading.Lock()


def location() -> Path:
    data = os.environ.get(DATA_VARIABLE) or platformdirs.user_data_dir("tokenizer-explorer", False)
    return Path(data).expanduser() / "trained"


def folders() -> dict[str, Path]:
    """By name. A shared server has none."""
    found = sorted(location().glob("[!.]*/")) if access.is_private() else []
    return {folder.name: folder for folder in found}


@dataclass(frozen=True, eq=False)
class Made:
    """A tokenizer that was made in the app."""

    tokenizer: Tokenizer
    folder: Path | None = None
    problem: str = ""
    """Why it could not be saved."""

    @property
    def is_safe(self) -> bool:
        return self.folder is not None and self.folder.exists()


def keep(tokenizer: Tokenizer) -> Made:
    """Save it under a name of its own, from any thread. A shared server writes nothing."""
    if not access.is_private():
        return Made(tokenizer)
    wanted = "".join("-" if each in '<>:"/\\|?*' else each for each in tokenizer.name).strip(". ")
    try:
        with _naming:
            name = unused_name(wanted, folders())
            tokenizer.save(location() / name)
    except ExplorerError as error:
        return Made(tokenizer, problem=str(error))
    return Made(tokenizer.renamed(name), location() / name)


def delete(name: str) -> None:
    if folder := folders().get(name):
        with explained(f"Could not delete {folder}", "Delete it by hand."):
            shutil.rmtree(folder)
