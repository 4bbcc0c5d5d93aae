"""Giving freed memory back to the system."""

import ctypes
import sys


def give_back() -> None:
    """Arrow and glibc keep what threads have freed, which after a large corpus is over 100 MB."""
    if pool := getattr(sys.modules.get("pyarrow"), "default_memory_pool", None):
        pool().release_unused()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
