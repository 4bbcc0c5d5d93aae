"""Texts on which tokenizers go wrong or part ways, and cutting one down to its cause."""

import itertools
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from explorer.assets import ASSETS
from explorer.core.vocabulary import AddedToken
from explorer.support.text import WHITESPACE, is_utf8

NAMED = {
    "plain words": "the old bridge",
    "capitals": "The NATO iPhone",
    "punctuation": "Well, (really) - is it? Yes: 3.5%!",
    "spaces before punctuation": "a , b . c ! d ? it 's",
    "contractions": "don't I'm we'll THEY'RE it’s",
    "a leading space": " word",
    "a trailing space": "word ",
    "repeated spaces": "price:  42   each",
    "tabs": "name\tvalue",
    "line feeds": "one\ntwo\n\nthree\n",
    "CR LF": "one\r\ntwo",
    "no-break spaces": "10\xa0km",
    "code": "def f(x):\n    return {'k': x ** 2, \"v\": [x | ~1]}  # a\\b <c> `d`",
    "numbers": "1234567 1,000.25 -7 1e-9",
    "accents": "naïve café Ångström Việt",
    "combining marks": "cafe\u0301 Vie\u0323\u0302t",
    "compatibility forms": "ﬁ ½ x² Ａ ｶﾞ ™ …",
    "special casing": "İstanbul Straße ΟΔΟΣ",
    "Cyrillic": "старый мост",
    "Greek": "παλιά γέφυρα",
    "Arabic": "الجسر القديم",
    "Hebrew": "הגשר הישן",
    "Devanagari": "पुराना पुल",
    "Thai": "สะพานเก่า",
    "Chinese": "古老的桥",
    "Japanese": "古いブリッジ",
    "Korean": "오래된 다리",
    "emoji": "🦉 👩‍👩‍👧 🇰🇷 ❤️",
    "zero-width characters": "a\u200bb\u200dc\xadd",
    "a byte order mark": "\ufeffword",
    "control characters": "a\x00b\x04c\x1bd",
    "the word-start mark ▁": "a▁b",
    "other families' marks": "Ġa ##b c@@ d</w> <0x41>",
    "a very long word": "ab" * 60,
}

_FRAGMENTS = ("a", "The", "42", "'s", ".", "é", "語", "🦉", " ", "  ", "\n", "\t", "\r\n", "\x01")
# Bytes that complete a partial character, to letters of several scripts and to signs.
_CHARACTER_STARTS = (
    *(b"", b"\xc3", b"\xe4\xb8", b"\xe4", b"\xf0\x9f"),
    *(b"\xc2", b"\xd2", b"\xe2\x94", b"\xe9\xbe", b"\xe2", b"\xeb", b"\xf0", b"\xf3"),
)
_CHARACTER_ENDS = (b"", *(bytes([end] * n) for n in (1, 2, 3) for end in (0xA0, 0x80, 0x97, 0xBD)))


@cache
def built_in() -> list[str]:
    """Named hard cases, prose and code, every byte, and each kind of text beside each other."""
    samples = sorted((ASSETS / "samples").glob("*.txt"))
    prose = [line for path in samples for line in path.read_text(encoding="utf-8").splitlines()]
    texts = (
        *NAMED.values(),
        *(unicodedata.normalize(form, line) for form in ("NFC", "NFD") for line in prose),
        *(f"a{character}b {character}" for character in (*every_byte(), *WHITESPACE)),
        *map("".join, itertools.product(_FRAGMENTS, repeat=3)),
        *(f"x{unit * count}y" for unit in " \n\t.7" for count in range(1, 34)),
        "",
        "a long text " * 1000,
    )
    return list(dict.fromkeys(texts))


@cache
def every_byte() -> list[str]:
    """Characters that between them hold all 243 bytes that UTF-8 uses."""
    by_first_byte = (
        *range(0x100, 0x800, 0x40),
        *(0x905, *range(0x1000, 0x10000, 0x1000)),
        *(0x1F600, 0x40000, 0x80000, 0xE0100, 0x100000),
    )
    return list(map(chr, (*range(0x100), *by_first_byte)))


def around_added_tokens(tokens: Iterable[AddedToken]) -> list[str]:
    """One may swallow the spaces beside it, or match only as a whole word, or only as typed."""
    names = dict.fromkeys(token.piece for token in tokens)
    spaced = [f"a{gap}{name}{gap}b" for name in names for gap in ("", " ", "  ")]
    return spaced + [name.swapcase() for name in names]


def own_text(data: bytes) -> str | None:
    r"""A token's bytes as text, with a partial character at either end completed.

    >>> own_text(b" \xc3")
    ' à'
    """
    return data.decode() if is_utf8(data) else next(completions(data), None)


def completions(data: bytes) -> Iterator[str]:
    """The bytes as text, in several ways if they begin or end inside a character."""
    if is_utf8(data):
        yield data.decode()
        return
    for tail, head in itertools.product(_CHARACTER_ENDS, _CHARACTER_STARTS):
        if is_utf8(whole := head + data + tail):
            yield whole.decode()


def shrink(text: str, holds: Callable[[str], bool], tries: int = 400) -> str:
    """Remove ever smaller parts of a text for as long as `holds` stays true of the rest.

    >>> shrink("a needle in hay", lambda text: "dle" in text)
    'dle'
    """
    size = len(text) // 2
    while size and tries:
        start, before = 0, len(text)
        while start < len(text) and tries:
            shorter = text[:start] + text[start + size :]
            tries -= 1
            if shorter and holds(shorter):
                text = shorter
            else:
                start += size
        # One removal can make an earlier character needless.
        size = 1 if size == 1 and len(text) < before else min(size, len(text)) // 2
    return text
