"""Encoding many texts at once: the one place that chooses an engine faster than the library.

Special tokens' names count as text. A fast engine serves only the shapes in `shapes`, and
only after it has matched the library on some hard texts.
"""

import math
from importlib.util import find_spec
from typing import Protocol

from explorer.backends.bulk import shapes
from explorer.backends.bulk.arrays import Encoded, Texts
from explorer.backends.bulk.library import LibraryEngine
from explorer.core.tokenizer import Tokenizer
from explorer.errors import ExplorerError, explained
from explorer.support.rows import Rows

HARD_TEXTS = [
    *("", " ", "a ", " a", "\n", "one  two   three \n\n  four\t\tfive\r\nsix \r\n", "price:  42"),
    *("\t'sequential", "I'LL don't 'S ſ'ſ", "1234567 12.5 ½ ٣٤٥", "go 🦉! 👩‍👩‍👧 🇰🇷"),
    *(
        "a\0b \x01c \x04 d\x0be\x0c f\x1f g\x7f \x85h",
        "a\xa0 b\u3000 c\u2028d\u200b e\ufeff \ufffd f",
    ),
    *("cafe\u0301 \u0301a Vie\u0323\u0302t \u1100\u1161\u11bc ﬁ İ ¨ ｶﾞ", "▁a ▁ Ġb ##c <0x41> a▁ b"),
    *("토크나이저는 日本語、ภาษาไทย हिन्दी العربية Привет \U000f0000", "x" * 300 + " " * 70 + "y"),
]


FAST_FROM_BYTES = {
    "tokenizers": 250_000,
    "llama.cpp": 250_000,
    "sentencepiece": 10_000_000,
    "tiktoken": 5_000_000,
}
"""By library. Below this, a fast engine takes longer to start than it saves."""
_USUAL_ENTRIES = 50_000  # A larger vocabulary takes longer in proportion.


class Engine(Protocol):
    """It keeps tables between calls, so one thread encodes at a time."""

    name: str

    def prepare(self, texts: Texts) -> None:
        """The work that needs no tables, which another thread can do ahead."""

    def encode(self, texts: Texts) -> Encoded: ...


class EngineFailed(Exception):
    """A fast engine broke down, or its ids were not the library's."""


class BulkEncoder:
    """A fast engine takes over once the bytes `expected`, or those met, are worth its start."""

    def __init__(
        self, tokenizer: Tokenizer, *, fast: bool = True, expected: float = math.inf
    ) -> None:
        self._tokenizer, self._library = tokenizer, LibraryEngine(tokenizer)
        self._engine: Engine = self._library
        self._due = _fast_from(tokenizer) if fast else None
        self._expected, self._met = expected, 0
        self._speed_up()

    @property
    def name(self) -> str:
        return self._engine.name

    def prepare(self, texts: Texts) -> None:
        self._engine.prepare(texts)

    def encode(self, texts: Texts) -> Encoded:
        self._met += len(texts.utf8.values)
        self._speed_up()
        if self._engine is self._library:
            return self._library.encode(texts)
        try:
            with explained(f"{self.name} failed", ""):
                return self._engine.encode(texts)
        except ExplorerError as error:
            raise EngineFailed(str(error)) from error

    def check(self, strings: list[str], theirs: Rows | None = None) -> None:
        """Raise `EngineFailed` unless the engine gives `theirs`, the library's ids for these."""
        if not strings or self._engine is self._library:
            return
        if not self.encode(Texts(strings)).ids.equals(theirs or self._library.ids(strings)):
            raise EngineFailed(f"{self.name} gave other ids than {self._library.name}")

    def _speed_up(self) -> None:
        if self._due is None or max(self._expected, self._met) < self._due:
            return
        self._due = None
        names = [token.piece for token in self._tokenizer.added_tokens]
        try:
            with explained("No fast engine", ""):
                self._engine = _fast_engine(self._tokenizer, self._library) or self._library
            self.check([*HARD_TEXTS, "a" + " b ".join(names[:50]), "".join(names[-50:])])
        except (EngineFailed, ExplorerError):
            self._engine = self._library


def _fast_from(tokenizer: Tokenizer) -> float | None:
    """The bytes of text that repay a fast engine's start, if its library has one."""
    usual = FAST_FROM_BYTES.get(tokenizer.describe()["library"])
    return usual and usual * max(1, tokenizer.vocabulary.base_size / _USUAL_ENTRIES)


def _fast_engine(tokenizer: Tokenizer, library: LibraryEngine) -> Engine | None:
    if library.name == "tokenizers" and (cut := shapes.word_cut(tokenizer)):
        from explorer.backends.bulk.words import WordEngine

        return WordEngine(tokenizer, library, cut)
    if not find_spec("gigatoken") or tokenizer.by_language:
        return None
    from explorer.backends.bulk import recipes
    from explorer.backends.bulk.gigatoken import GigatokenEngine

    recipe = recipes.BY_LIBRARY[library.name](tokenizer)
    return GigatokenEngine(library, recipe) if recipe else None
