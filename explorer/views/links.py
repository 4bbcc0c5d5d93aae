"""The state of a page as the query of a link, and back."""

import base64
import json
import zlib
from typing import Any

from explorer import limits
from explorer.errors import ExplorerError, explained


def pack(state: dict[str, Any]) -> str:
    compressed = zlib.compress(json.dumps(state, separators=(",", ":")).encode(), 9)
    return base64.urlsafe_b64encode(compressed).decode().rstrip("=")


def unpack(packed: str) -> dict[str, Any]:
    remedy = "It may have been cut short: copy the whole link again."
    with explained("This link is damaged", remedy):
        compressed = base64.urlsafe_b64decode(packed + "==")
        state = json.loads(zlib.decompressobj().decompress(compressed, limits.VIEW_CHARACTERS))
    if not isinstance(state, dict):
        raise ExplorerError(f"This link is damaged. {remedy}")
    return state
