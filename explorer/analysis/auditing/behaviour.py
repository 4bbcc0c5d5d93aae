"""Checks of how ordinary text is cut, and of settings that would change it."""

import json
import unicodedata
from collections.abc import Iterator
from functools import partial

from explorer.analysis.auditing.result import Observed
from explorer.core.tokenizer import Tokenizer
from explorer.support.wording import counted

_LONG_NUMBERS = ("1234567", "98765432", "3141592653", "20250607", "1000000", "86400")
_INDENTS = {f"{n} spaces": " " * n for n in (2, 4, 8, 16)} | {"1 tab": "\t", "2 tabs": "\t\t"}
_COMPOSED = ("café", "Ångström", "Tiếng Việt", "한국어", "がっこう", "йогурт", "ελληνικά")
_STORED = {
    "truncation": ("cuts off long texts", "word " * 600),
    "padding": ("adds padding tokens, so that short texts count as long ones", "Hello"),
    "dropout": ("skips merges at random, so that one text has many encodings", "internationally"),
}


def stored_settings(tokenizer: Tokenizer) -> Iterator[Observed]:
    for name, value in tokenizer.describe()["switched_off"].items():
        effect, example = _STORED.get(name, ("may give other ids", "Hello"))
        settings = value if isinstance(value, dict) else {"probability": value}
        length = settings.get("max_length") or settings.get("length")
        yield Observed(
            "warning",
            f"The file stores {name}" + (f" to {counted(length, 'token')}" if length else ""),
            f"Loaded as it is, the library {effect}. It is switched off here; do the same in "
            "your own code.",
            example,
            length or 1,
            name,
            [{"setting": key, "value": json.dumps(each)} for key, each in settings.items()],
            view=None,
        )


def numbers(tokenizer: Tokenizer) -> Iterator[Observed]:
    def whole(before: str) -> int:
        encoded = tokenizer.encode_batch(f"{before}{number}" for number in range(1000))
        return sum(len(ids) == 1 and ids != [tokenizer.unk_id] for ids in encoded)

    cuts = {n: [s for s in tokenizer.tokenize(n).substrings if s] for n in _LONG_NUMBERS}
    sizes = [list(map(len, groups)) for groups in cuts.values()]
    rules = {
        "kept whole": all(len(each) == 1 for each in sizes),
        "cut into single digits": all(set(each) == {1} for each in sizes),
        "cut in threes from the left": all(set(each[:-1]) == {3} for each in sizes),
        "cut in threes from the right": all(set(each[1:]) == {3} for each in sizes),
    }
    rule = next((rule for rule, holds in rules.items() if holds), "cut irregularly")
    bare, spaced = whole(""), whole(" ")
    yield Observed(
        "info",
        f"Encodes {bare:,} of the integers 0 to 999 as one token",
        f"With a space in front, {spaced or 'none'} are one token. "
        f"Longer numbers are {rule}: {' '.join(cuts['1234567'])}.",
        " ".join(_LONG_NUMBERS),
        bare,
        f"{bare:,} whole",
        [{"text": number, "pieces": groups} for number, groups in cuts.items()],
    )


def indentation(tokenizer: Tokenizer) -> Iterator[Observed]:
    texts = {name: f"if x:\n{indent}return" for name, indent in _INDENTS.items()}
    flat, *encoded = tokenizer.encode_batch(["if x:\nreturn", *texts.values()])
    extra = {name: len(ids) - len(flat) for name, ids in zip(texts, encoded, strict=True)}
    evidence = [{"indent": n, "text": texts[n], "extra_tokens": extra[n]} for n in texts]
    example = "if x:\n    if y:\n        return\n\treturn"
    if encoded[1] == encoded[2]:
        detail = (
            "Lines indented by 4 and by 8 spaces get the same ids, so code loses its structure."
        )
        yield Observed("warning", "Loses indentation", detail, example, 0, "lost", evidence)
        return
    yield Observed(
        "info",
        f"An indent of 8 spaces costs {_more(extra['8 spaces'])}",
        f"4 spaces cost {_more(extra['4 spaces'])}, 16 cost {_more(extra['16 spaces'])}, and a tab "
        f"{_more(extra['1 tab'])}.",
        example,
        extra["8 spaces"],
        f"{extra['8 spaces']:+} a line",
        evidence,
    )


def _more(tokens: int) -> str:
    if tokens < 0:
        return f"{counted(-tokens, 'token')} less"
    return counted(tokens, "token") if tokens else "nothing"


def composition(tokenizer: Tokenizer) -> Iterator[Observed]:
    """The same words, with accents composed (NFC) and as separate marks (NFD)."""
    compose, decompose = (partial(unicodedata.normalize, form) for form in ("NFC", "NFD"))
    encoded = {w: (tokenizer.encode(w), tokenizer.encode(decompose(w))) for w in _COMPOSED}
    unequal = {word: both for word, both in encoded.items() if both[0] != both[1]}
    if not unequal:
        return
    damaged = [
        word
        for word, (nfc, nfd) in unequal.items()
        if compose(tokenizer.decode(nfc)) == word != compose(tokenizer.decode(nfd))
    ]
    nfc_total, nfd_total = (sum(map(len, side)) for side in zip(*unequal.values(), strict=True))
    word = (damaged or list(unequal))[0]
    yield Observed(
        "warning" if damaged else "info",
        f"Cuts {len(unequal)} of {len(encoded)} accented words differently in NFC and NFD",
        f"They look the same, and take {nfc_total} tokens composed and {nfd_total} decomposed."
        + (f" Decomposed, {word} loses characters: convert text to NFC first." if damaged else ""),
        f"{word} {decompose(word)}",
        len(unequal),
        f"{len(unequal)} of {len(encoded)} differ",
        [
            {"text": w, "nfc_tokens": len(nfc), "nfd_tokens": len(nfd), "damaged": w in damaged}
            for w, (nfc, nfd) in unequal.items()
        ],
    )
