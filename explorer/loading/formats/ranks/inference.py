"""Telling a rank file's pattern from its entries: it cannot have made one that it would cut."""

import re
from collections.abc import Iterable

from explorer.backends.common import patterns
from explorer.errors import OptionError
from explorer.support.text import is_utf8

_SMALL_VOCABULARY = 10_000
_NEAR_TIE = 5
# Qwen's own pattern cuts 1.1% of its entries.
_MOST_CUT = 0.02
_MANY_HAN_WORDS = 100
# If the first fits as well as the second, the second would have left entries that the first cuts.
_STRICTER = (
    ("qwen", "lingua"),
    ("lingua", "o200k"),
    ("lingua", "kimi"),
    ("tekken", "o200k"),
    ("tekken", "kimi"),
    ("kimi", "o200k"),
)
_NEVER_CUT = re.compile(" ?[a-z]+")


def infer_pattern(entries: Iterable[bytes], where: str) -> str:
    texts = [data.decode() for data in entries if is_utf8(data)]
    telling = [text for text in texts if text.strip() and not _NEVER_CUT.fullmatch(text)]
    cut = {name: _cut(pattern, telling) for name, pattern in patterns.BY_NAME.items()}
    if sum(bool(re.search("[一-鿿]{2}", text)) for text in telling) < _MANY_HAN_WORDS:
        del cut["kimi"]  # Only Chinese shows it.
    fewest = min(cut.values())
    if fewest > _MOST_CUT * len(texts):
        raise _ask(f"No pattern that is known here fits the entries of {where}", patterns.BY_NAME)
    best = [name for name, count in cut.items() if count <= fewest + _NEAR_TIE]
    if len(texts) < _SMALL_VOCABULARY:  # It decides little.
        if cut["lingua"] == fewest:
            return patterns.LINGUA
        best = [name for name in best if cut[name] == fewest]
    left = set(best) - {loose for strict, loose in _STRICTER if strict in best}
    if len(left) > 1:
        raise _ask(f"The entries of {where} fit several patterns", sorted(left))
    return patterns.BY_NAME[left.pop()]


def _cut(pattern: str, texts: list[str]) -> int:
    match = patterns.compiled(pattern).match
    return sum(not (found := match(text)) or found.end() < len(text) for text in texts)


def _ask(problem: str, names: Iterable[str]) -> OptionError:
    choices = list(names)
    remedy = f"Give the option pattern: a regular expression, or one of {', '.join(choices)}."
    return OptionError(f"{problem}, and the ids depend on it. {remedy}", "pattern", choices)
