"""lingua's factory, for code that was written against it."""

import os

from explorer.backends.common import patterns
from explorer.core.tokenizer import Tokenizer
from explorer.errors import ExplorerError
from explorer.loading.formats.ranks.makers import LINGUA_SPECIAL_TOKENS
from explorer.loading.loader import load
from explorer.loading.spec import Named
from explorer.support.arguments import as_path


def build_tokenizer(name: str, path: str | os.PathLike[str] | None = None) -> Tokenizer:
    """`bytes`, `mock`, `sp` or `tiktoken`.

    A rank file always gets lingua's pattern and special tokens, even one of OpenAI's.
    """
    if name in ("bytes", "mock"):
        return load(name)
    if name not in ("sp", "tiktoken"):
        raise ExplorerError(
            f"lingua has no tokenizer {name!r}. Choose bytes, mock, sp or tiktoken."
        )
    if path is None:
        raise ExplorerError(f"lingua's {name} tokenizer needs the path of its file.")
    spec = Named(str(path), as_path(path), name)
    if name == "sp":
        return load(spec)
    return load(spec, pattern=patterns.LINGUA, nfc=False, special_tokens=LINGUA_SPECIAL_TOKENS)
