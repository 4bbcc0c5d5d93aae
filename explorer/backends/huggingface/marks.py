"""From a piece, in whatever marks its family uses, to the bytes that it stands for."""

from collections.abc import Sequence

import tokenizers

from explorer.backends.huggingface import stages
from explorer.core import fallback
from explorer.core.byte_symbols import from_symbols
from explorer.core.vocabulary import AddedToken


class Marks:
    """The conventions that one tokenizer's pieces follow."""

    def __init__(self, library: tokenizers.Tokenizer, added: Sequence[AddedToken]) -> None:
        model = library.model
        steps = stages.steps(library.normalizer) + stages.steps(library.pre_tokenizer)
        self._library = library
        self.byte_level = stages.find(steps, "ByteLevel") is not None
        self.adds_space = any(step.get("add_prefix_space") for step in steps)
        self.space = _space_mark(steps)
        self.continuation: str = getattr(model, "continuing_subword_prefix", None) or ""
        self.word_end: str = getattr(model, "end_of_word_suffix", None) or ""
        # Unigram does not show its flag, and Canary's file sets one but has no such pieces.
        flagged = getattr(model, "byte_fallback", isinstance(model, tokenizers.models.Unigram))
        self.byte_fallback = flagged and model.token_to_id(fallback.PIECES[0x80]) is not None
        whole_words = isinstance(model, tokenizers.models.WordLevel) or bool(self.continuation)
        self._starts_unmarked = whole_words and not (self.byte_level or self.space)
        self._added = {
            token.piece: (token.piece if token.special else self._spaced(token.piece)).encode()
            for token in added
        }

    def bare(self, piece: str) -> str:
        """The piece without its continuation and word-end marks."""
        if piece in self._added:
            return piece
        return piece.removeprefix(self.continuation).removesuffix(self.word_end) or piece

    def bytes_of(self, pieces: list[str]) -> list[bytes]:
        plain = list(map(self.bare, pieces)) if self.continuation or self.word_end else pieces
        if self.byte_level:
            data = list(map(from_symbols, plain))
        elif self._starts_unmarked:
            data = [
                (" " + text if text == piece and not self._stands_alone(text) else text).encode()
                for piece, text in zip(pieces, plain, strict=True)
            ]
        else:
            data = [text.replace(self.space or " ", " ").encode() for text in plain]
        exceptions = self._added | fallback.BYTES if self.byte_fallback else self._added
        return list(map(exceptions.get, pieces, data))

    def _spaced(self, text: str) -> str:
        return text.replace(self.space, " ") if self.space else text

    def _stands_alone(self, piece: str) -> bool:
        """Whether the pipeline makes a word of this character even when no space is before it."""
        normalizer, pre_tokenizer = self._library.normalizer, self._library.pre_tokenizer
        if len(piece) > 1 or pre_tokenizer is None:
            return False
        text = normalizer.normalize_str("a" + piece) if normalizer else "a" + piece
        return len(pre_tokenizer.pre_tokenize_str(text)) > 1


def _space_mark(steps: list[stages.Step]) -> str | None:
    for step in steps:
        if step["type"] == "Metaspace":
            return step["replacement"]
        if step["type"] == "Replace" and step["pattern"] == {"String": " "}:
            return step["content"] or None
    return None
