"""A tokenizer's model as plain values, the same for every library."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypedDict

Algorithm = Literal["merges", "ranks", "scored merges", "unigram", "wordpiece", "lookup"]
"""The first three are BPE. They differ in which pair merges first: the earliest in `merges`, the
one that spells the entry with the lowest id (tiktoken), or with the highest score (SentencePiece).
"""


@dataclass(frozen=True, repr=False)
class Model:
    """What cuts a pre-token into ids. Pieces are written as the model writes them: with `▁` or
    `##`, and if it works on bytes, with one printable character a byte (a space is `Ġ`)."""

    algorithm: Algorithm
    entries: Mapping[str, int]
    """Each piece's id. An added token is here only if the model lists it too."""
    merges: Sequence[tuple[str, str]] = ()
    scores: Mapping[str, float] = field(default_factory=dict)
    settings: Mapping[str, Any] = field(default_factory=dict)
    """All else that bears on the cut, by the library's names, such as `byte_fallback`."""

    @property
    def continuation(self) -> str:
        """The mark before a piece that does not begin a word."""
        return self.settings.get("continuing_subword_prefix") or ""

    def joined(self, left: str, right: str) -> str:
        return left + right.removeprefix(self.continuation)

    def symbols(self, piece: str) -> list[str]:
        """The characters of a piece, each with the marks that it has there."""
        mark, end = self.continuation, self.settings.get("end_of_word_suffix") or ""
        if not (mark or end):
            return list(piece)
        opening = mark if piece.startswith(mark) and piece != mark else ""
        closing = end if piece.endswith(end) and piece != opening + end else ""
        text = piece.removeprefix(opening).removesuffix(closing)
        symbols = [(mark if place else opening) + character for place, character in enumerate(text)]
        return [*symbols[:-1], symbols[-1] + closing] if symbols else []

    def symbols_of_word(self, word: str) -> list[str]:
        return self.symbols(word + (self.settings.get("end_of_word_suffix") or ""))

    def __repr__(self) -> str:
        return f"<Model: {self.algorithm}, {len(self.entries):,} entries>"


class StageSettings(TypedDict):
    """The steps around the model with all their settings, in the library's own terms."""

    normalizer: list[dict[str, Any]]
    pre_tokenizer: list[dict[str, Any]]
    decoder: list[dict[str, Any]]
