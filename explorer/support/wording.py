"""Counts, lists and names as messages write them."""

from collections.abc import Container, Sequence
from itertools import chain, count


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(items: Sequence[str], most: int = 8, between: str = ", ") -> str:
    """The first few, and how many more there are.

    >>> listed(["en", "de", "fr", "es"], 2)
    'en, de and 2 more'
    """
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return between.join(items[:most]) + rest


def joined(items: Sequence[str], conjunction: str = "and") -> str:
    """
    >>> joined(["merges", "scores", "decoder"])
    'merges, scores and decoder'
    """
    *first, last = items
    return f"{', '.join(first)} {conjunction} {last}" if first else last


def unused_name(wanted: str, taken: Container[str]) -> str:
    """The name, with a number after it if it is taken.

    >>> unused_name("vocab.txt", {"vocab.txt", "vocab.txt (2)"})
    'vocab.txt (3)'
    """
    numbered = (f"{wanted} ({number})" for number in count(2))
    return next(name for name in chain([wanted], numbered) if name not in taken)
