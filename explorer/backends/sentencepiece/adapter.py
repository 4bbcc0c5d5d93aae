"""The adapter over one SentencePiece model, with its raw ids."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property, partial
from typing import Any

from explorer.backends.common.sharing import on_all_cores
from explorer.backends.sentencepiece.processor import WORD_START, Processor
from explorer.core.model import Model, StageSettings
from explorer.core.origin import Origin, Pipeline
from explorer.core.placement import Placement
from explorer.core.tokenizer import Tokenizer
from explorer.core.trace import Stages
from explorer.core.vocabulary import AddedToken, Spelling
from explorer.support.rows import Rows


class SentencePieceTokenizer(Tokenizer):
    """Control pieces are never matched in text and user-defined ones always are, so
    `parse_special` changes nothing."""

    can_change_model = True

    def __init__(self, origin: Origin, model: bytes, special: Collection[str] = ()) -> None:
        """`special` names the user-defined pieces that count as special tokens."""
        super().__init__(origin)
        self._special = list(special)
        self._processor = Processor(model)
        self.unk_id = self._library.unk_id()

    @property
    def _library(self) -> Any:
        return self._processor.library

    @cached_property
    def added_tokens(self) -> Sequence[AddedToken]:  # type: ignore[override]
        types = self._processor.proto.SentencePiece
        special = set(self._special)
        whole = (types.CONTROL, types.UNKNOWN, types.USER_DEFINED)
        return [
            AddedToken(
                token_id, entry.piece, entry.type != types.USER_DEFINED or entry.piece in special
            )
            for token_id, entry in enumerate(self._processor.proto.pieces)
            if entry.type in whole
        ]

    @cached_property
    def loses_nothing(self) -> bool:  # type: ignore[override]
        proto = self._processor.proto
        normalizer = proto.normalizer_spec
        changes = normalizer.precompiled_charsmap or normalizer.remove_extra_whitespaces
        return proto.trainer_spec.byte_fallback and not changes

    @cached_property
    def model(self) -> Model:
        return self._processor.model()

    def stage_settings(self) -> StageSettings:
        return self._processor.stage_settings()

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
        return self._processor.find_id(piece)

    def _encode(self, text: str, parse_special: bool) -> list[int]:
        return self._library.encode(text)

    def _encode_batch(self, texts: list[str], parse_special: bool) -> list[list[int]]:
        return self._library.encode(texts)

    def _encode_rows(self, texts: list[str]) -> Rows:
        encode = partial(self._library.encode, return_type="numpy", num_threads=1)
        return on_all_cores(lambda part: Rows.of_arrays(encode(part)), texts)

    def _place(self, text: str, parse_special: bool) -> Placement:
        return self._processor.place(text)

    def _trace(self, text: str, parse_special: bool) -> Stages:
        return self._processor.trace(text)

    def _decode(self, ids: list[int]) -> str:
        return self._library.decode(ids) if ids else ""

    def _list_ids(self) -> Sequence[int]:
        return range(len(self._processor))

    def _spell(self, ids: Sequence[int]) -> Spelling:
        return self._processor.spell(ids)

    def _pipeline(self) -> Pipeline:
        return self._processor.pipeline()

    def _files(self) -> tuple[dict[str, bytes], dict[str, Any]]:
        # This class of transformers hands text to the library, where others convert the model.
        opens, closes = (isinstance(self.frames[0][end], int) for end in (0, -1))
        frame = "_".join(role for role, has in (("bos", opens), ("eos", closes)) if has)
        stated = {
            "tokenizer_class": "SentencePieceBackend",
            "special_tokens_pattern": frame or "none",
            "extra_special_tokens": self._special,
        }
        return {"tokenizer.model": self._processor.data}, stated

    def _with_names(self, names: Mapping[str, bool], origin: Origin) -> Tokenizer:
        special = [name.replace(" ", WORD_START) for name in names if names[name]]
        return type(self)(origin, self._processor.with_whole(names), [*self._special, *special])

    def _with_model(
        self, model: Model, added: list[AddedToken], new_ids: Mapping[int, int], origin: Origin
    ) -> Tokenizer:
        return type(self)(origin, self._processor.with_model(model), self._special)

    def _count_words(self, texts: list[str]) -> dict[str, int]:
        return self._processor.count_words(texts)
