"""Texts as arrays, and the conversions between code points and UTF-8 bytes."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from explorer.errors import ExplorerError

Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]

# Unicode's White_Space. `str.isspace` also takes four separators that tokenizers discard.
WHITESPACE = (
    "\t\n\v\f\r \x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000"
)
_IS_WHITESPACE = np.zeros(ord(WHITESPACE[-1]) + 2, bool)
_IS_WHITESPACE[list(map(ord, WHITESPACE))] = True


def clean(text: str) -> str:
    """A pair of surrogates becomes its character, and a lone one, which nothing can read, U+FFFD."""
    if not isinstance(text, str):
        raise ExplorerError(f"The text must be a str, not {type(text).__name__}.")
    if text.isascii():
        return text
    try:
        text.encode()
    except UnicodeEncodeError:
        return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    return text


def has_lone_surrogate(text: str) -> bool:
    cleaned = clean(text)
    return cleaned is not text and cleaned.count("\ufffd") > text.count("\ufffd")


def from_utf8(data: bytes, name: str, *, keep_bom: bool = False) -> str:
    """A file's text, with its line ends as they are."""
    try:
        return data.decode("utf-8" if keep_bom else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ExplorerError(
            f"{name} is not UTF-8: line {line:,} has the byte 0x{error.object[error.start]:02X}. "
            "Save the file as UTF-8."
        ) from error


def is_utf8(data: bytes) -> bool:
    return data.isascii() or len(data.decode(errors="ignore").encode()) == len(data)


def readable(data: bytes) -> str:
    r"""Bytes as text, with those of a partial character written as `\xNN`."""
    return data.decode(errors="backslashreplace")


def ints(values: Sequence[int]) -> Ints:
    return np.fromiter(values, np.int64, len(values))


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


def whitespace_mask(text: str) -> Mask:
    return _IS_WHITESPACE.take(code_points(text), mode="clip")


def byte_offsets(text: str) -> Ints:
    """Where each character starts in the text's UTF-8, and then where the last one ends."""
    return np.flatnonzero(_starts_character(text.encode() + b" "))


def covering_characters(data: bytes, starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """Byte spans as code point spans. A span with part of a character covers all of it."""
    if data.isascii():
        return starts, ends
    seen = np.cumsum(_starts_character(data + b" "), dtype=np.int32)
    first = seen[starts].astype(np.int64) - 1
    return first, np.where(ends > starts, seen[ends - 1], first)


def covered(length: int, starts: Ints, ends: Ints) -> Mask:
    """Which of `length` positions lie in at least one span."""
    depth = np.bincount(starts, minlength=length + 1) - np.bincount(ends, minlength=length + 1)
    return np.cumsum(depth[:length]) > 0


def _starts_character(data: bytes) -> Mask:
    return (np.frombuffer(data, np.uint8) & 0xC0) != 0x80
