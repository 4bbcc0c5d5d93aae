"""The order of words and timestamps in an aggregate tokenizer's text."""

import re

from explorer.backends.canary.markers import TIMESTAMP

ITEM = re.compile(r"<\|\d+\|>|(?:[^\s<]+|<(?!\|\d+\|>))+")
"""A timestamp or a word."""

_WELL_TIMED = re.compile(r"(?:\s*+<\|\d+\|>\s++[^\s<]++\s*+<\|\d+\|>)++\s*")


def in_place(text: str) -> list[str]:
    return ITEM.findall(text)


def by_count(text: str) -> list[str]:
    """NeMo's order. It forgets where the timestamps stood, and deals out two to a word.

    >>> by_count("<|0|> Hello big world <|12|>")
    ['<|0|>', 'Hello', '<|12|>', 'big', 'world']
    """
    stamps = [match[0] for match in TIMESTAMP.finditer(text)]
    words = TIMESTAMP.sub("", text).split()
    if not words:
        return stamps[-1:]
    items = stamps[:1]
    for place, word in enumerate(words):
        items += [word, *stamps[2 * place + 1 : 2 * place + 3]]
    return items + stamps[-1:] if len(stamps) > 2 * len(words) + 1 else items


def fault(text: str) -> tuple[str, str] | None:
    """A short cause and a sentence, unless each word has its own start and end."""
    if _WELL_TIMED.fullmatch(text) or not (stamps := len(TIMESTAMP.findall(text))):
        return None
    ours, theirs = in_place(text), by_count(text)
    words = len(ours) - stamps
    if len(TIMESTAMP.sub("", text).split()) < words:
        cause, effect = "words fused", "NeMo joins words that only timestamps keep apart"
    elif len(theirs) < len(ours):
        cause, effect = "timestamps lost", f"NeMo drops {len(ours) - len(theirs)} of them"
    elif theirs != ours:
        cause, effect = "timestamps moved", "NeMo moves them to other words"
    elif stamps != 2 * words:
        cause, effect = "timestamp count", "NeMo expects two for each word"
    else:
        return None
    return cause, (
        f"Timestamps: {stamps:,}, words: {words:,}. {effect}. Put a start and an end around each "
        "word, with spaces: <|0|> Hello <|5|>."
    )
