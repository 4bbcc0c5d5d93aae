"""One SentencePiece model. A tokenizer has one, or in Canary's aggregate one for each language."""

import hashlib
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from sentencepiece import SentencePieceProcessor

from explorer.backends.sentencepiece.tracing import Tracer
from explorer.core import fallback
from explorer.core.model import Algorithm, Model, StageSettings
from explorer.core.origin import Pipeline
from explorer.core.placement import Placement, from_spans
from explorer.core.trace import Stages
from explorer.core.vocabulary import Spelling

WORD_START = "▁"
_ALGORITHMS: dict[str, Algorithm] = {"BPE": "scored merges", "UNIGRAM": "unigram"}


class Processor:
    def __init__(self, data: bytes) -> None:
        self.data = data
        self.library = SentencePieceProcessor(model_proto=data)
        self.library.encode("a")  # An empty model loads, and fails only here.

    def __reduce__(self) -> tuple[type, tuple[bytes]]:
        return Processor, (self.data,)

    def __len__(self) -> int:
        return self.library.get_piece_size()

    @cached_property
    def proto(self) -> Any:
        from sentencepiece.sentencepiece_model_pb2 import ModelProto

        return ModelProto.FromString(self.data)

    def pieces(self) -> list[str]:
        return self.library.id_to_piece(list(range(len(self))))

    def find_id(self, piece: str) -> int | None:
        token_id = self.library.piece_to_id(piece)
        return token_id if self.library.id_to_piece(token_id) == piece else None

    def with_whole(self, names: Iterable[str]) -> bytes:
        """The model with these as user-defined pieces, which are always matched whole."""
        proto = self.proto.FromString(self.data)
        for name in names:
            piece = name.replace(" ", WORD_START)
            token_id = self.find_id(piece)
            entry = proto.pieces.add(piece=piece) if token_id is None else proto.pieces[token_id]
            entry.type = entry.USER_DEFINED
        return proto.SerializeToString()

    def place(self, text: str) -> Placement:
        mapping = self.library.encode(text, return_type="offset_mapping")
        return from_spans(mapping["ids"], mapping["offsets"])

    def trace(self, text: str) -> Stages:
        normalized = self.library.normalize(text)
        return Stages(normalized, [self._tracer.word(normalized)] if normalized else [])

    def spell(self, ids: Sequence[int]) -> Spelling:
        pieces = self.library.id_to_piece(list(ids))
        return pieces, [
            fallback.BYTES[piece]
            if piece in fallback.BYTES and self.library.is_byte(token_id)
            else piece.replace(WORD_START, " ").encode()
            for token_id, piece in zip(ids, pieces, strict=True)
        ]

    def pipeline(self) -> Pipeline:
        normalizer = self.proto.normalizer_spec
        steps = {
            normalizer.name: normalizer.name != "identity",
            "collapse spaces": normalizer.remove_extra_whitespaces,
            "add a leading space": normalizer.add_dummy_prefix,
        }
        return {
            "library": "sentencepiece",
            "algorithm": "BPE" if self._model_type == "BPE" else self._model_type.title(),
            "normalizer": " → ".join(step for step, used in steps.items() if used) or None,
            "pre_tokenizer": None,
            "byte_fallback": self.proto.trainer_spec.byte_fallback,
            "switched_off": {},
        }

    def model(self) -> Model:
        entries = self.proto.pieces
        return Model(
            _ALGORITHMS.get(self._model_type, "lookup"),
            {entry.piece: token_id for token_id, entry in enumerate(entries)},
            scores={entry.piece: entry.score for entry in entries},
            settings={
                "byte_fallback": self.proto.trainer_spec.byte_fallback,
                "unused": [entry.piece for entry in entries if entry.type == entry.UNUSED],
            },
        )

    def stage_settings(self) -> StageSettings:
        def step(spec: Any) -> dict[str, Any]:
            flags = ("add_dummy_prefix", "remove_extra_whitespaces", "escape_whitespaces")
            rules = spec.precompiled_charsmap
            return {"type": "SentencePiece", **{flag: getattr(spec, flag) for flag in flags}} | {
                "precompiled_charsmap": hashlib.sha256(rules).hexdigest() if rules else None
            }

        proto = self.proto
        suffix = {"treat_whitespace_as_suffix": proto.trainer_spec.treat_whitespace_as_suffix}
        return {
            "normalizer": [step(proto.normalizer_spec) | suffix],
            "pre_tokenizer": [],
            "decoder": [step(proto.denormalizer_spec)],
        }

    @property
    def _model_type(self) -> str:
        trainer = self.proto.trainer_spec
        return trainer.ModelType.Name(trainer.model_type)

    @cached_property
    def _tracer(self) -> Tracer:
        return Tracer(self.proto, self.library.unk_id())
