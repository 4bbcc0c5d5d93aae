"""The SentencePiece library's `.model` files, with their raw ids."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from sentencepiece import SentencePieceProcessor

from explorer.backends.sentencepiece_trace import Tracer
from explorer.origin import Origin, Pipeline
from explorer.placement import Placement, from_spans
from explorer.tokenizer import Tokenizer
from explorer.trace import Stages
from explorer.vocabulary import AddedToken, Spelling

WORD_START = "▁"


class SentencePieceTokenizer(Tokenizer):
    """Control pieces are never matched in text and user-defined ones always are, so
    `parse_special` changes nothing."""

    def __init__(self, origin: Origin, model: bytes) -> None:
        super().__init__(origin)
        self._model = model
        self._library = SentencePieceProcessor(model_proto=model)
        self._library.encode("a")  # An empty model loads, and fails only here.
        self.unk_id = self._library.unk_id()

    @cached_property
    def added_tokens(self) -> Sequence[AddedToken]:  # type: ignore[override]
        types = self._proto.SentencePiece
        whole = (types.CONTROL, types.UNKNOWN, types.USER_DEFINED)
        return [
            AddedToken(token_id, entry.piece, special=entry.type != types.USER_DEFINED)
            for token_id, entry in enumerate(self._proto.pieces)
            if entry.type in whole
        ]

    @cached_property
    def _proto(self) -> Any:
        from sentencepiece.sentencepiece_model_pb2 import ModelProto

        return ModelProto.FromString(self._model)

    @cached_property
    def _roles(self) -> dict[str, int | None]:
        library = self._library
        own = {"bos": library.bos_id(), "eos": library.eos_id(), "pad": library.pad_id()}
        return super()._roles | {
            role: token_id if token_id >= 0 else None
            for role, token_id in own.items()
            if f"{role}_token" not in self.origin.config
        }

    def _find_id(self, piece: str) -> int | None:
        token_id = self._library.piece_to_id(piece)
        return token_id if self._library.id_to_piece(token_id) == piece else None

    def _encode(self, text: str, parse_special: bool) -> list[int]:
        return self._library.encode(text)

    def _encode_batch(self, texts: list[str], parse_special: bool) -> list[list[int]]:
        return self._library.encode(texts)

    def _place(self, text: str, parse_special: bool) -> Placement:
        mapping = self._library.encode(text, return_type="offset_mapping")
        return from_spans(mapping["ids"], mapping["offsets"])

    def _trace(self, text: str, parse_special: bool) -> Stages:
        normalized = self._library.normalize(text)
        return Stages(normalized, [self._tracer.word(normalized)] if normalized else [])

    @cached_property
    def _tracer(self) -> Tracer:
        return Tracer(self._proto, self._library.unk_id())

    def _decode(self, ids: list[int]) -> str:
        return self._library.decode(ids) if ids else ""

    def _list_ids(self) -> Sequence[int]:
        return range(self._library.get_piece_size())

    def _spell(self, ids: Sequence[int]) -> Spelling:
        pieces = self._library.id_to_piece(list(ids))
        return pieces, [
            bytes.fromhex(piece[3:5])
            if piece[:3] == "<0x" and self._library.is_byte(token_id)
            else piece.replace(WORD_START, " ").encode()
            for token_id, piece in zip(ids, pieces, strict=True)
        ]

    def _pipeline(self) -> Pipeline:
        trainer, normalizer = self._proto.trainer_spec, self._proto.normalizer_spec
        steps = {
            normalizer.name: normalizer.name != "identity",
            "collapse spaces": normalizer.remove_extra_whitespaces,
            "add a leading space": normalizer.add_dummy_prefix,
        }
        algorithm = trainer.ModelType.Name(trainer.model_type)
        return {
            "library": "sentencepiece",
            "algorithm": algorithm if algorithm == "BPE" else algorithm.title(),
            "normalizer": " → ".join(step for step, used in steps.items() if used) or None,
            "pre_tokenizer": None,
            "byte_fallback": trainer.byte_fallback,
            "switched_off": {},
        }

    def _files(self) -> tuple[dict[str, bytes], dict[str, Any]]:
        return {"tokenizer.model": self._model}, {}

    def _extended(self, names: list[str], origin: Origin) -> Tokenizer:
        proto = self._proto.FromString(self._model)
        for name in names:
            piece = name.replace(" ", WORD_START)
            token_id = self._find_id(piece)
            entry = proto.pieces.add(piece=piece) if token_id is None else proto.pieces[token_id]
            entry.type = entry.USER_DEFINED
        return type(self)(origin, proto.SerializeToString())
