"""The SentencePiece library's trainer. It runs in the worker."""

import io
import re
from itertools import chain
from typing import Any

import sentencepiece
from sentencepiece.sentencepiece_model_pb2 import ModelProto

from explorer.errors import ExplorerError
from explorer.training.feeding import Files, fed_lines
from explorer.training.kinds import too_small

_RESERVED = "▅"  # The trainer skips, without a word, every line that holds one.


def model(size: int, model_type: str, options: dict[str, Any], **settings: Any) -> Files:
    if not 0.98 <= options["character_coverage"] <= 1:
        raise ExplorerError("The option character_coverage is too low. Give from 0.98 to 1.")
    written = io.BytesIO()
    try:
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=chain.from_iterable(fed_lines(blank=_RESERVED)),
            model_writer=written,
            model_type=model_type,
            vocab_size=size,
            hard_vocab_limit=False,
            max_sentence_length=1 << 30,
            character_coverage=options["character_coverage"],
            byte_fallback=options.get("byte_fallback", False),
            normalization_rule_name=options.get("normalization", "nmt_nfkc"),
            split_digits=options.get("split_digits", False),
            user_defined_symbols=list(dict.fromkeys(options.get("special_tokens", []))),
            minloglevel=2,
            **settings,
        )
    except RuntimeError as error:
        if sizes := re.search(r"smaller than required_chars\. \d+ vs (\d+)", str(error)):
            raise too_small(size, int(sizes[1])) from error
        raise
    return {"tokenizer.model": written.getvalue()}


def bpe(size: int, options: dict[str, Any]) -> Files:
    return model(size, "bpe", options)


def unigram(size: int, options: dict[str, Any]) -> Files:
    return model(size, "unigram", options)


def canary_language(size: int, character_coverage: float) -> Files:
    return model(size, "bpe", {"character_coverage": character_coverage}, bos_id=-1, eos_id=-1)


def cut(files: Files, size: int) -> Files:
    """The BPE that training would have given at `size`. Its merges come first, then its alphabet."""
    proto = ModelProto.FromString(files["tokenizer.model"])
    ordinary = [i for i, entry in enumerate(proto.pieces) if entry.type == entry.NORMAL]
    merges = [i for i in ordinary if len(proto.pieces[i].piece) > 1]
    surplus = len(proto.pieces) - size
    if surplus > len(merges):
        raise too_small(size, len(proto.pieces) - len(merges))
    if surplus > 0:
        del proto.pieces[merges[-surplus] : merges[-1] + 1]
        proto.trainer_spec.vocab_size = size
        for rank, entry in enumerate(proto.pieces[ordinary[0] :]):
            entry.score = -float(rank)
    return {"tokenizer.model": proto.SerializeToString()}


def cuttable_sizes(files: Files) -> range:
    """From the alphabet alone to the whole."""
    entries = ModelProto.FromString(files["tokenizer.model"]).pieces
    merges = sum(entry.type == entry.NORMAL and len(entry.piece) > 1 for entry in entries)
    return range(len(entries) - merges, len(entries) + 1)
