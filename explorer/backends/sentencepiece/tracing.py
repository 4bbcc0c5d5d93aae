"""SentencePiece's four models, worked through from the pieces and scores in the file."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from explorer.backends.common.added_tokens import split_at_names
from explorer.backends.common.matching import UNKNOWN_PENALTY, Lattice, fused
from explorer.backends.common.merging import traced_merge
from explorer.core import fallback
from explorer.core.trace import Method, Part, Step, Word

Piece = tuple[int, int, str]


class Tracer:
    """There is no pre-tokenizer: the model takes the whole normalised text as one word."""

    def __init__(self, proto: Any, unk_id: int) -> None:
        types, trainer = proto.SentencePiece, proto.trainer_spec
        self._algorithm = trainer.ModelType.Name(trainer.model_type)
        self._byte_fallback, self._unk_id = trainer.byte_fallback, unk_id
        self._ids = {entry.piece: token_id for token_id, entry in enumerate(proto.pieces)}

        def scores_of(kind: int) -> dict[str, float]:
            return {entry.piece: entry.score for entry in proto.pieces if entry.type == kind}

        normal = scores_of(types.NORMAL)
        self._whole, self._unused = scores_of(types.USER_DEFINED), scores_of(types.UNUSED)
        self._scores = normal | self._unused
        # A user-defined piece scores above any other way to spell it.
        favoured = {piece: _single(0.1 * (len(piece.encode()) - 1)) for piece in self._whole}
        unknown_score = _single(min(normal.values(), default=0.0) - UNKNOWN_PENALTY)
        self._lattice = Lattice(normal | favoured, unknown_score, _single)

    def word(self, text: str) -> Word:
        if self._algorithm == "UNIGRAM":
            steps, path = self._lattice.search(text)
            return self._word(text, "scores", list(text), steps, (step[:3] for step in path))
        if self._algorithm == "WORD":
            symbols = re.findall("▁[^▁]*|[^▁]+", text)
        else:
            parts = split_at_names(text, self._whole)
            symbols = [s for _, part, is_name in parts for s in ([part] if is_name else part)]
        if self._algorithm == "BPE":
            return self._word(text, "merges", symbols, *self._merged(symbols))
        pieces = ((place, place + 1, symbol) for place, symbol in enumerate(symbols))
        return self._word(text, "lookup", symbols, [], pieces)

    def _merged(self, symbols: list[str]) -> tuple[list[Step], list[Piece]]:
        steps, pieces = traced_merge(symbols, self._rank, singly=True)
        made = {step[:2]: step for step in steps}

        def usable(start: int, end: int) -> list[Piece]:
            """An unused piece is taken apart again."""
            piece = "".join(symbols[start:end])
            if piece not in self._unused or (start, end) not in made:
                return [(start, end, piece)]
            middle = made.pop((start, end)).middle or 0
            return usable(start, middle) + usable(middle, end)

        pieces = [piece for start, end, _ in pieces for piece in usable(start, end)]
        return list(made.values()), pieces

    def _rank(self, pair: tuple[str, str]) -> float | None:
        score = self._scores.get("".join(pair))
        frozen = pair[0] in self._whole or pair[1] in self._whole
        return None if score is None or frozen else 0.0 - score

    def _word(
        self,
        text: str,
        method: Method,
        symbols: list[str],
        steps: list[Step],
        pieces: Iterable[Piece],
    ) -> Word:
        parts = (Part(start, end, i) for start, end, piece in pieces for i in self._ids_of(piece))
        return Word(text, method, symbols, steps, fused(parts, self._unk_id))

    def _ids_of(self, piece: str) -> list[int]:
        token_id = self._unk_id if piece in self._unused else self._ids.get(piece, self._unk_id)
        if token_id == self._unk_id and self._byte_fallback:
            return [self._ids[byte] for byte in fallback.spelled(piece)]
        return [token_id]


def _single(value: float) -> float:
    return float(np.float32(value))
