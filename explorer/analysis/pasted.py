"""Ids as people paste them."""

import re

from explorer.errors import ExplorerError

_WRAPPING = re.compile(
    r"""^\s*+\{?\s*["']?\w*ids["']?\s*[:=]|\b(?:torch\.|np\.)?(?:tensor|array|int64|int32)\(|,\s*(?:dtype|device)=[^,)]*"""
)
_SEPARATORS = re.compile(r"[\s,;\[\](){}]+")


def parse_ids(text: str) -> list[int]:
    """Read numbers with spaces, commas or line ends between them, or a printed list or tensor.

    >>> parse_ids("tensor([[15496, 995]], device='cuda:0')")
    [15496, 995]
    """
    words = [word for word in _SEPARATORS.split(_WRAPPING.sub(" ", text.lstrip("\ufeff"))) if word]
    for word in words:
        if not re.fullmatch(r"-?[0-9]{1,18}", word):
            raise ExplorerError(
                f"{word[:40]!r} is not an id. Paste whole numbers, such as 15496, 995."
            )
    if not words:
        raise ExplorerError("No ids were given. Paste whole numbers, such as 15496, 995.")
    return list(map(int, words))
