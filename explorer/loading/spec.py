"""What a string that names a tokenizer means."""

import re
from dataclasses import dataclass
from pathlib import Path

from explorer.errors import ExplorerError
from explorer.loading import catalogue
from explorer.loading.sources.openai import encoding_name
from explorer.loading.sources.repo import Repo, parse_repo

ENGINES = ("sp", "tiktoken", "transformers")


@dataclass(frozen=True)
class BuiltIn:
    name: str


@dataclass(frozen=True)
class Encoding:
    name: str


@dataclass(frozen=True)
class Named:
    """A string, read. Holding one, `load` does not decide again whether it is a local path."""

    text: str
    target: BuiltIn | Encoding | Repo | Path
    engine: str | None = None


def parse(text: str, *, local: bool = True) -> Named:
    """Built-in names and encodings come first, then local paths if allowed, then Hub ids."""
    text = text.strip()
    engine, name = split_engine(text)
    if name in catalogue.BUILT_IN:
        return Named(text, BuiltIn(name), engine)
    encoding = encoding_name(name) if "/" not in name and engine in (None, "tiktoken") else None
    # A file such as `gpt-4o-ranks.txt` begins like a model's name.
    if encoding and not (local and _exists(name, files_only=True)):
        return Named(text, Encoding(encoding))
    if local and name and _exists(name):
        return Named(text, Path(name).expanduser(), engine)
    if repo := parse_repo(name):
        return Named(text, repo, engine)
    if "://" in name:
        raise ExplorerError(f"{name} is a web address. Download the file, and give its path.")
    if local and (name[:1] in ("/", "~", ".") or "\\" in name or "/" in name):
        raise ExplorerError(f"There is no file or folder {name}. Check the path.")
    raise ExplorerError(f"No tokenizer, file or folder is named {name!r:.200}. {_suggestion(name)}")


def split_engine(text: str) -> tuple[str | None, str]:
    prefix, _, rest = text.partition(":")
    return (prefix, rest.strip()) if prefix in ENGINES and rest else (None, text)


def _exists(name: str, *, files_only: bool = False) -> bool:
    try:
        path = Path(name).expanduser()
        return path.is_file() if files_only else path.exists()
    except (OSError, RuntimeError):  # A name too long for a path, or the home of no user.
        return False


def _suggestion(name: str) -> str:
    """Only another way to write the same name: a similar name is another model."""
    from tiktoken.model import MODEL_TO_ENCODING

    def letters(spec: str) -> str:
        return re.sub(r"[-_ ]", "", spec.rpartition("/")[2].lower())

    known = [*catalogue.ENTRIES, *MODEL_TO_ENCODING]
    if same := [spec for spec in known if letters(spec) == letters(name)]:
        return f"Did you mean {same[0]}?"
    return "Give a Hub id (owner/name), a tiktoken encoding or model, a built-in name or a path."
