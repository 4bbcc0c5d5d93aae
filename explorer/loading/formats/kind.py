"""What a format declares. Readers import their libraries themselves, so that only one is loaded."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import IO

from explorer.core.tokenizer import Tokenizer
from explorer.loading.files import File


@dataclass(frozen=True)
class Kind:
    """A kind of file."""

    title: str
    names: str
    """A pattern for its usual names. They only choose what to read from a folder."""
    matches: Callable[[File], bool]
    """By content. It is asked only about files that the kinds before it did not take."""
    extract: Callable[[IO[bytes], str, bool], bytes] | None = None
    """For a file that holds weights: a small file of the same kind, with only the tokenizer. It
    takes the stream, the file's name, and whether reading is a download."""
    distinct: Callable[[list[str]], list[str]] = list
    """Of several such files in a folder, one for each tokenizer."""


@dataclass(frozen=True)
class Format:
    needs: tuple[Kind, ...]
    """One file of each."""
    read: Callable[..., Tokenizer]
    """Takes the options, and then those files."""
    wins: bool = False
    """Other formats beside it are copies or parts of it."""
    is_loose: bool = False
    """It leaves open how text is prepared, so a class that the configuration names decides."""
    engine: str | None = None
    """The prefix of a spec that asks for it."""
