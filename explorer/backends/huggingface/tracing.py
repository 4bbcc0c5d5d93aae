"""The library normalises and splits; its four models are worked through here from their files."""

from collections.abc import Iterator
from functools import cache, partial

import tokenizers

from explorer.backends.common.matching import (
    UNKNOWN_PENALTY,
    Lattice,
    fused,
    longest_matches,
)
from explorer.backends.common.merging import traced_merge
from explorer.backends.huggingface import stages
from explorer.backends.huggingface.marks import Marks
from explorer.core import fallback
from explorer.core.byte_symbols import from_symbols
from explorer.core.model import Model
from explorer.core.trace import Part, Stages, Word
from explorer.support.text import readable

_NOTHING = "\0nothing\0"


class Tracer:
    def __init__(
        self, library: tokenizers.Tokenizer, model: Model, marks: Marks, unk_id: int | None
    ) -> None:
        self._library, self._marks, self._unk_id = library, marks, unk_id
        self._find_id = library.model.token_to_id
        self._algorithm, self._settings = model.algorithm, model.settings
        self._ranks = {pair: rank for rank, pair in enumerate(model.merges)}
        if model.scores:
            self._lattice = Lattice(model.scores, min(model.scores.values()) - UNKNOWN_PENALTY)
        self._splitter = cache(partial(_splitter, library))

    def trace(self, text: str, parse_special: bool) -> Stages:
        model = cache(
            {
                "merges": self._merged,
                "unigram": self._scored,
                "wordpiece": self._matched,
                "lookup": self._looked_up,
            }[self._algorithm]
        )
        normalized = "".join(part for part, _ in self._split(text, parse_special, False))
        words = [
            model(part) if added is None else Word.whole(part, "added", added)
            for part, added in self._split(text, parse_special, True)
        ]
        return Stages(normalized, words)

    def _split(
        self, text: str, parse_special: bool, pre_tokenize: bool
    ) -> Iterator[tuple[str, int | None]]:
        """What the model would be handed, and between that the added tokens with their ids."""
        splitter, added = self._splitter(parse_special, pre_tokenize)
        encoding = splitter.encode(text)
        return zip(encoding.tokens, map(added.get, encoding.ids), strict=True)

    def _shown(self, piece: str) -> str:
        return readable(from_symbols(piece)) if self._marks.byte_level else piece

    def _readable(self, word: Word) -> Word:
        return word._replace(
            text=self._shown(word.text),
            symbols=list(map(self._shown, word.symbols)),
            steps=[step._replace(piece=self._shown(step.piece)) for step in word.steps],
        )

    def _merged(self, text: str) -> Word:
        mark = self._marks.continuation
        symbols = self._symbols(text)
        steps, pieces = traced_merge(
            symbols, self._ranks.get, singly=True, join=lambda a, b: a + b[len(mark) :]
        )
        parts = [Part(start, end, self._find_id(piece)) for start, end, piece in pieces]
        whole = self._find_id(text) if self._settings["ignore_merges"] else None
        if whole is not None and [part.id for part in parts] != [whole]:
            return self._looked_up(text)
        return self._readable(Word(text, "merges", symbols, steps, parts))

    def _symbols(self, text: str) -> list[str]:
        """A symbol that the vocabulary lacks becomes bytes, or the unknown token, or nothing."""
        unknown, waiting = self._settings["unk_token"], False
        symbols: list[str] = []
        for place, character in enumerate(text):
            symbol = self._marks.continuation + character if place else character
            if place == len(text) - 1:
                symbol += self._marks.word_end
            if self._find_id(symbol) is not None:
                symbols += [unknown, symbol] if waiting else [symbol]
                waiting = False
            elif fallbacks := self._fallbacks(symbol):
                symbols += fallbacks
            elif unknown is not None:
                if waiting and not self._settings["fuse_unk"]:
                    symbols.append(unknown)
                waiting = True
        return [*symbols, unknown] if waiting else symbols

    def _fallbacks(self, text: str) -> list[str]:
        pieces = fallback.spelled(text) if self._settings["byte_fallback"] else []
        return [] if None in map(self._find_id, pieces) else pieces

    def _scored(self, text: str) -> Word:
        steps, path = self._lattice.search(text)
        best = (Part(step.start, step.end, self._id_or_unknown(step.piece)) for step in path)
        parts = []
        for part in fused(best, self._unk_id):
            piece = text[part.start : part.end]
            pieces = (self._find_id(piece) is None and self._fallbacks(piece)) or [piece]
            parts += [part._replace(id=self._id_or_unknown(each)) for each in pieces]
        return self._readable(Word(text, "scores", list(text), steps, parts))

    def _matched(self, text: str) -> Word:
        if len(text) > self._settings["max_input_chars_per_word"]:
            return self._readable(Word.whole(text, "longest match", self._unk_id or 0))
        mark = self._marks.continuation
        return self._readable(longest_matches(text, self._find_id, mark, self._unk_id or 0))

    def _looked_up(self, text: str) -> Word:
        return self._readable(Word.whole(text, "lookup", self._id_or_unknown(text)))

    def _id_or_unknown(self, piece: str) -> int:
        token_id = self._find_id(piece)
        return self._unk_id or 0 if token_id is None else token_id


def _splitter(
    library: tokenizers.Tokenizer, parse_special: bool, pre_tokenize: bool
) -> tuple[tokenizers.Tokenizer, dict[int, int]]:
    """The pipeline up to its model, and the real id of each of its added tokens."""
    # A Unigram model that knows nothing gives each word back whole, as an unknown token.
    splitter = stages.around(tokenizers.models.Unigram([(_NOTHING, 0.0)], 0), library)
    splitter.encode_special_tokens = not parse_special
    if not pre_tokenize:
        splitter.pre_tokenizer = None
    real = {token.content: i for i, token in library.get_added_tokens_decoder().items()}
    added = splitter.get_added_tokens_decoder().items()
    return splitter, {i: real[token.content] for i, token in added}
