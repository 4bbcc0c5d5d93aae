"""The patterns that byte-level tokenizers split text with, before merging."""

import re
from functools import lru_cache
from typing import Any

from explorer.errors import OptionError

GPT2 = r"'s|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+"
R50K = r"'(?:[sdmt]|ll|ve|re)| ?\p{L}++| ?\p{N}++| ?[^\s\p{L}\p{N}]++|\s++$|\s+(?!\S)|\s"
"""GPT-2's, as tiktoken writes it."""
CL100K = (
    r"'(?i:[sdmt]|ll|ve|re)|[^\r\n\p{L}\p{N}]?+\p{L}++|\p{N}{1,3}+| ?[^\s\p{L}\p{N}]++[\r\n]*+"
    r"|\s++$|\s*[\r\n]|\s+(?!\S)|\s"
)

CONTRACTION = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)"
SPACES = r"\s*[\r\n]+|\s+(?!\S)|\s+"
_OPENER = r"[^\r\n\p{L}\p{N}]?"
_PUNCTUATION = r" ?[^\s\p{L}\p{N}]+"
_UPPER, _LOWER = r"\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}", r"\p{Ll}\p{Lm}\p{Lo}\p{M}"


def cased_words(upper: str, lower: str, ending: str = "") -> str:
    """Words that end where lower case turns to upper. The first two are insides of a class."""
    return f"{_OPENER}[{upper}]*[{lower}]+{ending}|{_OPENER}[{upper}]+[{lower}]*{ending}"


LINGUA = rf"{CONTRACTION}|{_OPENER}\p{{L}}+|\p{{N}}{{1,3}}|{_PUNCTUATION}[\r\n]*|{SPACES}"
"""Llama 3's too."""
QWEN = LINGUA.replace("{1,3}", "")
O200K = (
    cased_words(_UPPER, _LOWER, f"{CONTRACTION}?")
    + rf"|\p{{N}}{{1,3}}|{_PUNCTUATION}[\r\n/]*|{SPACES}"
)
"""Llama 4's too."""
TEKKEN = cased_words(_UPPER, _LOWER) + rf"|\p{{N}}|{_PUNCTUATION}[\r\n/]*|{SPACES}"
KIMI = (
    r"[\p{Han}]+|"
    + cased_words(_UPPER + r"&&[^\p{Han}]", _LOWER + r"&&[^\p{Han}]", f"{CONTRACTION}?")
    + rf"|\p{{N}}{{1,3}}|{_PUNCTUATION}[\r\n]*|{SPACES}"
)

BY_NAME = {
    "gpt2": GPT2,
    "lingua": LINGUA,
    "qwen": QWEN,
    "o200k": O200K,
    "tekken": TEKKEN,
    "kimi": KIMI,
}
"""Those that cut differently enough to be told apart by a vocabulary."""
_OTHER_NAMES = {"r50k": R50K, "cl100k": CL100K, "llama3": LINGUA, "llama4": O200K}
MATCHING_ALL = frozenset((BY_NAME | _OTHER_NAMES).values())
"""These leave no character out."""


def expression(given: str) -> str:
    """What an option means. As an expression, a mere word would drop all other text."""
    if not re.fullmatch(r"[\w -]*", given):
        return given
    known = BY_NAME | _OTHER_NAMES
    if pattern := known.get(re.sub(r"_base$|[ _-]", "", given.lower())):
        return pattern
    raise OptionError(
        f"No pattern is named {given!r:.60}. Give an expression, or one of: {', '.join(known)}.",
        "pattern",
    )


@lru_cache(32)
def compiled(pattern: str) -> Any:
    """For Python. Only the newer syntax of `regex` has the intersection of classes."""
    import regex

    return regex.compile(pattern, regex.V1 if "&&" in pattern else regex.V0)


def for_tokenizers(pattern: str) -> str:
    """To its engine, `{1,3}+` is a repetition and `$` the end of any line."""
    return (
        pattern.replace("{1,3}+", "{1,3}").replace("+$", r"+\z")
        if pattern in (R50K, CL100K)
        else pattern
    )
