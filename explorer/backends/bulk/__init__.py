"""Encoding many texts at once: the one place that chooses an engine faster than the library.

Special tokens' names count as text. A fast engine serves only the shapes in `shapes`, and
only after it has matched the library on some hard texts.
"""

from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from typing import Protocol

import numpy as np

from explorer.backends.bulk import shapes
from explorer.backends.bulk.arrays import Encoded, Texts
from explorer.backends.bulk.library import LibraryEngine
from explorer.core.tokenizer import Tokenizer
from explorer.errors import ExplorerError, explained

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


class Engine(Protocol):
    """It keeps tables between calls, so one thread uses it at a time."""

    name: str

    def encode(self, texts: Texts) -> Encoded: ...


class EngineFailed(Exception):
    """A fast engine broke down, or its ids were not the library's."""


class BulkEncoder:
    def __init__(self, tokenizer: Tokenizer, *, fast: bool = True) -> None:
        self._library = LibraryEngine(tokenizer)
        self._engine: Engine = self._library
        if fast:
            with suppress(ExplorerError), explained("No fast engine", ""):
                self._engine = _fast_engine(tokenizer, self._library) or self._library
            names = [token.piece for token in tokenizer.added_tokens]
            try:
                self.check([*HARD_TEXTS, "a" + " b ".join(names[:50]), "".join(names[-50:])])
            except (EngineFailed, ExplorerError):
                self._engine = self._library

    @property
    def name(self) -> str:
        return self._engine.name

    def encode(self, texts: Texts) -> Encoded:
        if self._engine is self._library:
            return self._library.encode(texts)
        try:
            with explained(f"{self.name} failed", ""):
                return self._engine.encode(texts)
        except ExplorerError as error:
            raise EngineFailed(str(error)) from error

    def check(self, strings: list[str]) -> None:
        """Raise `EngineFailed` unless the engine gives the library's ids for these texts."""
        if strings and self._engine is not self._library:
            ours, theirs = self.encode(Texts(strings)).ids, self._library.ids(strings)
            same = np.array_equal(ours.values, theirs.values)
            if not same or not np.array_equal(ours.bounds, theirs.bounds):
                raise EngineFailed(f"{self.name} gave other ids than {self._library.name}")


def _fast_engine(tokenizer: Tokenizer, library: LibraryEngine) -> Engine | None:
    is_json = library.name == "tokenizers"
    content = shapes.parsed(tokenizer.files()["tokenizer.json"]) if is_json else {}
    if is_json and (cut := shapes.word_cut(content)):
        from explorer.backends.bulk.words import WordEngine

        return WordEngine(tokenizer, library, cut)
    if not find_spec("gigatoken") or tokenizer.by_language:
        return None
    from explorer.backends.bulk import recipes
    from explorer.backends.bulk.gigatoken import GigatokenEngine

    by_library: dict[str, Callable[[Tokenizer], recipes.Recipe | None]] = {
        "tokenizers": lambda _: recipes.from_json(content),
        "tiktoken": recipes.from_ranks,
        "sentencepiece": recipes.from_sentencepiece,
        "llama.cpp": recipes.from_gguf,
    }
    recipe = by_library[library.name](tokenizer) if library.name in by_library else None
    return GigatokenEngine(library, recipe) if recipe else None
