"""The one store of loaded tokenizers."""

import gc
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from functools import cache

from explorer import limits
from explorer.core.tokenizer import Tokenizer

_lock = threading.Lock()
_entries: OrderedDict[Hashable, tuple[threading.Lock, Callable[[], Tokenizer]]] = OrderedDict()


def cached(key: Hashable, build: Callable[[], Tokenizer]) -> Tokenizer:
    """Build once a key, however many threads ask. The entry used longest ago makes room."""
    with _lock:
        building, get = _entries.setdefault(key, (threading.Lock(), cache(build)))
    try:
        with building:
            tokenizer = get()
    except BaseException:
        with _lock:
            _entries.pop(key, None)
        raise
    with _lock:
        _entries[key] = building, lambda: tokenizer  # This lets go of the files.
        _entries.move_to_end(key)
        surplus = len(_entries) - limits.CACHED_TOKENIZERS
        for _ in range(surplus):
            _entries.popitem(last=False)
    if surplus > 0:
        gc.collect()  # The collector cannot see how much memory the libraries hold.
    return tokenizer
