"""Giving freed memory back to the system."""

import ctypes
import sys


def give_back() -> None:
    """glibc keeps what threads have freed, which after a large corpus is over 100 MB."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
