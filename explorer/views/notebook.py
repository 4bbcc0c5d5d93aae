"""How values draw themselves in Jupyter."""

from typing import Any


def mimebundle(value: Any) -> dict[str, Any]:
    return {"text/plain": repr(value)}
