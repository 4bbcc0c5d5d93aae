"""A unified tokenizer that was converted to `tokenizer.json`, as canary-1b-v2's was."""

import base64
from collections.abc import Mapping
from functools import cached_property

from sentencepiece import SentencePieceProcessor

from explorer.backends.canary.unified import UnifiedCanary
from explorer.backends.huggingface import stages
from explorer.backends.huggingface.adapter import HuggingFaceTokenizer
from explorer.core import fallback
from explorer.core.model import Model
from explorer.errors import explained


class UnifiedJson(UnifiedCanary, HuggingFaceTokenizer):
    """`encode` gives the file's own ids. Those are not NeMo's: the file puts a `▁` after a marker
    and strips the one before it. So prompts come from the SentencePiece model, rebuilt."""

    @cached_property
    def _nemo_library(self) -> SentencePieceProcessor:
        problem = f"{self.name} was not converted from a SentencePiece model"
        with explained(problem, "Load the model's .nemo file instead."):
            return SentencePieceProcessor(model_proto=self._rebuilt())

    def _rebuilt(self) -> bytes:
        from sentencepiece.sentencepiece_model_pb2 import ModelProto

        proto = ModelProto()
        proto.trainer_spec.model_type = "BPE" if self.model.merges else "UNIGRAM"
        proto.trainer_spec.byte_fallback = fallback.PIECES[-1] in self.vocabulary.pieces
        proto.normalizer_spec.remove_extra_whitespaces = False  # As NeMo trains since 2.2.1.
        if step := stages.find(self._normalizers, "Precompiled"):
            proto.normalizer_spec.precompiled_charsmap = base64.b64decode(
                step["precompiled_charsmap"]
            )
        scores, added = _scores(self.model), {token.id for token in self.added_tokens}
        for token in self.vocabulary.lookup(range(self.n_words)):
            kind = {"unknown": "UNKNOWN", "byte": "BYTE"}.get(token.kind)
            kind = kind or ("USER_DEFINED" if token.id in added else "NORMAL")
            proto.pieces.add(piece=token.piece, score=scores.get(token.piece, 0), type=kind)
        return proto.SerializeToString()


def _scores(model: Model) -> Mapping[str, float]:
    ranked = reversed(list(enumerate(model.merges)))
    return model.scores or {left + right: -rank for rank, (left, right) in ranked}
