"""The pipelines that a fast engine may serve. `benchmarks/differential.py` has tried each."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from itertools import permutations
from typing import TYPE_CHECKING, Any, TypeGuard

import msgspec

from explorer.backends.common import patterns
from explorer.backends.common.added_tokens import any_of
from explorer.backends.huggingface.adapter import HuggingFaceTokenizer
from explorer.core.tokenizer import Tokenizer

if TYPE_CHECKING:
    from explorer.backends.bulk.words.cuts import Cut

Content = dict[str, Any]
"""What a `tokenizer.json` holds."""

_BYTE_LEVEL = {
    ("", "ByteLevel(False, True)"),
    ("", "Digits(True) ByteLevel(False, True)"),
    ("", f"Split({patterns.LINGUA}, Isolated, False) ByteLevel(False, False)"),
    ("", f"Split({patterns.QWEN}, Isolated, False) ByteLevel(False, False)"),
    ("NFC", f"Split({patterns.QWEN}, Isolated, False) ByteLevel(False, False)"),
}
_METASPACE = "Metaspace(▁, always, True)"
_BERT = "BertNormalizer", "BertPreTokenizer"
_XLM_R = "Precompiled", f"WhitespaceSplit {_METASPACE}"
_SEARCHED = {_BERT: ("WordPiece", "##"), _XLM_R: ("Unigram", "")}
_SPLIT_INTO_WORDS: dict[tuple[str, str], Cut] = {
    _BERT: "before punctuation",
    _XLM_R: "before whitespace",
    ("Precompiled Strip(False, True) Replace( {2,}, ▁)", _METASPACE): "before a space",
    ("NFKC", _METASPACE): "before a space",
}
_UNSPLIT_BPE: dict[tuple[str, str], Cut] = {
    ("Replace( , ▁)", ""): "before a space",
    ("Prepend(▁) Replace( , ▁)", ""): "around a space",
}
_SETTINGS = {
    "ByteLevel": ("add_prefix_space", "use_regex"),
    "Digits": ("individual_digits",),
    "Metaspace": ("replacement", "prepend_scheme", "split"),
    "Prepend": ("prepend",),
    "Replace": ("pattern", "content"),
    "Split": ("pattern", "behavior", "invert"),
    "Strip": ("strip_left", "strip_right"),
}


def parsed(file: bytes) -> Content:
    """A BPE model as the library wrote it. Its `merges`, which come last, stay as JSON."""
    head, _, merges = file.partition(b',"merges":[')
    content = msgspec.json.decode(head + b"}}")
    content["model"]["merges"] = msgspec.Raw(b"[" + merges.removesuffix(b"}}"))
    return content


def suits_gigatoken(content: Content) -> bool:
    shape = _in_words(content["normalizer"]), _in_words(content["pre_tokenizer"])
    is_plain = _is_plain_bpe(content["model"]) and _has_plain_names(content["added_tokens"])
    return is_plain and shape in _BYTE_LEVEL


def names_never_compete(added: list[dict[str, Any]]) -> bool:
    """The library looks for special, raw and normalised names in turn, and an engine all at once.

    That comes to the same unless names of two sorts can overlap.
    """
    sorts: dict[tuple[bool, bool], list[str]] = {}
    for token in added:
        sorts.setdefault((token["special"], token["normalized"]), []).append(token["content"])
    return not any(
        _can_overlap(sorts[first], sorts[second])
        for first, second in permutations(sorts, 2)
        if not (first[0] and second[0])
    )


def _can_overlap(names: list[str], others: list[str]) -> bool:
    """Whether one of the others can begin within one of the names."""
    openings = {other[:end] for other in others for end in range(1, len(other))}
    endings = (name[start:] for name in names for start in range(len(name)))
    return not openings.isdisjoint(endings) or any(map(any_of(frozenset(others)).search, names))


def word_cut(tokenizer: Tokenizer) -> Cut | None:
    """Where texts can be cut without changing their ids, if anywhere."""
    shape, is_bpe = _shape(tokenizer), tokenizer.describe()["algorithm"] == "BPE"
    if shape not in _SPLIT_INTO_WORDS and shape not in _UNSPLIT_BPE:
        return None
    ordinary = [token for token in tokenizer.added_tokens if not token.special]
    names = [token.piece for token in ordinary]
    if not _has_plain_names(map(vars, ordinary)) or re.search(r"[^\s\0][\s▁]", "\0".join(names)):
        return None
    # A normaliser can put spaces in a name, or make of other text the spaces that a name has.
    normalized = [token.piece for token in ordinary if token.normalized]
    if shape[0] and not all(re.fullmatch("[!-~]+", name) for name in normalized):
        return None
    model = tokenizer.model if is_bpe else None
    if model and model.settings["dropout"]:
        return None
    if cut := _SPLIT_INTO_WORDS.get(shape):
        if any(name[0].isspace() for name in names):
            return "before a space"
        return "before whitespace" if names and cut == "before punctuation" else cut
    cut = _UNSPLIT_BPE[shape]
    if not model or not _is_plain_bpe(model.settings) or model.settings["ignore_merges"]:
        return None
    if "▁" not in model.entries or joins_words(model.entries):
        return None
    return None if names and cut == "around a space" else cut


def can_search(tokenizer: Tokenizer) -> TypeGuard[HuggingFaceTokenizer]:
    """Whether it is WordPiece in BERT's pipeline or Unigram in XLM-R's, with no ordinary names."""
    return (
        type(tokenizer) is HuggingFaceTokenizer
        and _SEARCHED.get(_shape(tokenizer))
        == (tokenizer.describe()["algorithm"], tokenizer.continuation)
        and tokenizer.unk_id is not None
        and all(token.special for token in tokenizer.added_tokens)
    )


def joins_words(pieces: Iterable[str]) -> bool:
    return any("▁" in piece.lstrip("▁") for piece in pieces)


def _is_plain_bpe(settings: Mapping[str, Any]) -> bool:
    extras = ("dropout", "continuing_subword_prefix", "end_of_word_suffix")
    return not any(map(settings.get, extras))


def _has_plain_names(added: Iterable[dict[str, Any]]) -> bool:
    return not any(
        token["lstrip"] or token["rstrip"] or token["single_word"]
        for token in added
        if not token["special"]
    )


def _shape(tokenizer: Tokenizer) -> tuple[str, str]:
    stages = tokenizer.stage_settings()
    return _all_in_words(stages["normalizer"]), _all_in_words(stages["pre_tokenizer"])


def _all_in_words(steps: list[Content]) -> str:
    return " ".join(map(_in_words, steps))


def _in_words(stage: Content | None) -> str:
    if not stage:
        return ""
    if stage["type"] == "Sequence":
        return _all_in_words(stage.get("normalizers") or stage.get("pretokenizers") or [])
    values = [stage[name] for name in _SETTINGS.get(stage["type"], ())]
    settings = [str(*value.values()) if isinstance(value, dict) else str(value) for value in values]
    return stage["type"] + (f"({', '.join(settings)})" if settings else "")
