"""One model for the markers and all languages, as a SentencePiece file or a `tokenizer.json`."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from sentencepiece import SentencePieceProcessor

from explorer.backends.canary.base import CanaryTokenizer
from explorer.backends.canary.markers import EOS, MARKER, TIMESTAMP
from explorer.backends.sentencepiece.adapter import SentencePieceTokenizer
from explorer.backends.sentencepiece.processor import WORD_START
from explorer.core.vocabulary import AddedToken
from explorer.support.text import clean

# No file says which languages a model knows, so canary-1b-v2 is known by its size and its `▁`.
_RELEASED = {
    (16384, 16053): "bg cs da de el en es et fi fr hr hu it lt lv mt nl pl pt ro ru sk sl sv uk"
}


class UnifiedCanary(CanaryTokenizer):
    """NeMo hands a whole turn to SentencePiece, which puts a word-start mark before it."""

    @property
    @abstractmethod
    def _nemo_library(self) -> SentencePieceProcessor: ...

    @cached_property
    def turn_opening(self) -> Sequence[int]:  # type: ignore[override]
        return self._nemo_library.encode(EOS)[:-1]

    @cached_property
    def languages(self) -> Sequence[str]:  # type: ignore[override]
        return _RELEASED.get((self.n_words, self._find_id(WORD_START) or 0), "").split()

    def text_to_ids(self, text: str, lang_id: str | None = None) -> list[int]:
        return self._nemo_library.encode(clean(text))

    def encode_slot(self, text: str, lang_id: str | None, before: str, after: str) -> list[int]:
        # No piece reaches across a marker, so any marker can stand in for the real neighbours.
        ids = self._nemo_library.encode((before and EOS) + text + (after and EOS))
        return ids[len(self.turn_opening) + 1 if before else 0 : -1 if after else None]

    def timestamp_fault(self, text: str) -> tuple[str, str] | None:
        stamps = (stamp[0] for stamp in TIMESTAMP.finditer(text))
        if stray := next((stamp for stamp in stamps if stamp not in self.marker_ids), None):
            detail = f"{self.name} has no timestamp {stray:.40}, so it is spelled out as text."
            return "unknown marker", detail
        return None

    def _files(self) -> tuple[dict[str, bytes], dict[str, Any]]:
        files, stated = super()._files()  # type: ignore[safe-super]
        return files, stated | self._stated()


class UnifiedModel(UnifiedCanary, SentencePieceTokenizer):
    @property
    def _nemo_library(self) -> SentencePieceProcessor:
        return self._library

    @cached_property
    def added_tokens(self) -> Sequence[AddedToken]:  # type: ignore[override]
        return [
            replace(token, special=True) if MARKER.fullmatch(token.piece) else token
            for token in super().added_tokens
        ]
