"""One SentencePiece model. A tokenizer has one, or in Canary's aggregate one for each language."""

import hashlib
import re
from collections import Counter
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
_WORD = re.compile("▁*[^▁]+|▁+")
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

    def with_model(self, model: Model) -> bytes:
        """Pieces that stay keep their types."""
        proto = self.proto.FromString(self.data)
        types = {entry.piece: entry.type for entry in proto.pieces}
        del proto.pieces[:]
        for piece in sorted(model.entries, key=model.entries.__getitem__):
            proto.pieces.add(
                piece=piece, score=model.scores[piece], type=types.get(piece, "NORMAL")
            )
        trainer = proto.trainer_spec
        trainer.vocab_size = len(proto.pieces)
        for role in ("unk", "bos", "eos", "pad"):
            if 0 <= (old_id := getattr(trainer, f"{role}_id")) < len(self):
                setattr(
                    trainer, f"{role}_id", model.entries.get(self.library.id_to_piece(old_id), -1)
                )
        return proto.SerializeToString()

    def count_words(self, texts: list[str]) -> dict[str, int]:
        """It has no pre-tokenizer, but its trainer begins a word at each mark."""
        counts = Counter[str]()
        for text in texts:
            counts.update(_WORD.findall(self.library.normalize(text)))
        return counts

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
                **({"unk_id": self.library.unk_id()} if self._model_type == "UNIGRAM" else {}),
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


def bare_bpe(pieces: Sequence[str], scores: Sequence[float], adds_space: bool = False) -> Processor:
    """BPE with no normaliser, in which every piece can merge.

    The library insists on an unknown piece, and for a fallback on every byte. They come last.
    """
    from sentencepiece.sentencepiece_model_pb2 import ModelProto

    proto, known = ModelProto(), set(pieces)
    has_fallback = fallback.PIECES[-1] in known
    proto.trainer_spec.model_type, proto.trainer_spec.byte_fallback = "BPE", has_fallback
    normalizer = proto.normalizer_spec
    normalizer.name, normalizer.add_dummy_prefix = "identity", adds_space
    normalizer.remove_extra_whitespaces = False
    lacking = [(piece, 0.0) for piece in fallback.PIECES if has_fallback and piece not in known]
    for piece, score in [*zip(pieces, scores, strict=False), *lacking]:
        is_byte = has_fallback and piece in fallback.BYTES
        proto.pieces.add(piece=piece, score=score, type="BYTE" if is_byte else "NORMAL")
    proto.pieces.add(piece="<not an entry>", type="UNKNOWN")
    return Processor(proto.SerializeToString())
