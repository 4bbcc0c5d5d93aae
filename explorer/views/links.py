"""The state of a page as the query of a link, and back."""

import base64
import json
import zlib
from typing import Any

from explorer import limits
from explorer.errors import explained


def pack(options: dict[str, dict[str, Any]], values: dict[str, Any]) -> str:
    """`options` are `load`'s, by tokenizer. `values` are the page's."""
    state = {"options": options, "values": values}
    compressed = zlib.compress(json.dumps(state, separators=(",", ":")).encode(), 9)
    return base64.urlsafe_b64encode(compressed).decode().rstrip("=")


def unpack(packed: str) -> tuple[dict[str, dict[str, Any]], dict[str, Any]]:
    remedy = "It may have been cut short: copy the whole link again."
    with explained("This link is damaged", remedy):
        compressed = base64.urlsafe_b64decode(packed + "==")
        state = json.loads(zlib.decompressobj().decompress(compressed, limits.VIEW_CHARACTERS))
        options = {name: {**each} for name, each in state["options"].items()}
        return options, {**state["values"]}
