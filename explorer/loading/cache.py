"""The one store of loaded tokenizers."""

import gc
import threading
from collections.abc import Callable, Hashable, Mapping
from typing import Any

import cachetools

from explorer import limits
from explorer.core.tokenizer import Tokenizer


class _Store(cachetools.LRUCache):
    def popitem(self) -> tuple[Any, Any]:
        gc.collect()  # The collector cannot see how much memory the libraries hold.
        return super().popitem()


def _key(name: str, content: Hashable, options: Mapping[str, Any], build: object) -> Hashable:
    return name, content, repr(sorted(options.items()))


@cachetools.cached(_Store(limits.CACHED_TOKENIZERS), _key, condition=threading.Condition())
def cached(
    name: str, content: Hashable, options: Mapping[str, Any], build: Callable[[], Tokenizer]
) -> Tokenizer:
    """Build once for a name, content and options, however many threads ask."""
    return build()
