"""The pipelines that a fast engine may serve. `benchmarks/differential.py` has tried each."""

from __future__ import annotations

import json
import re
from itertools import permutations
from typing import TYPE_CHECKING, Any

from explorer.backends.common import patterns
from explorer.backends.common.added_tokens import any_of

if TYPE_CHECKING:
    from explorer.backends.bulk.words import Cut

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
_SPLIT_INTO_WORDS: dict[tuple[str, str], Cut] = {
    ("BertNormalizer", "BertPreTokenizer"): "before punctuation",
    ("Precompiled", f"WhitespaceSplit {_METASPACE}"): "before whitespace",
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
    """What the library wrote, without the long lists that decide nothing here.

    Of a model that is not BPE only the type is read. BPE's `merges`, which come last, stay as JSON.
    """
    if model := re.search(rb',"model":\{"type":"(Unigram|WordPiece|WordLevel)"', file):
        return json.loads(file[: model.end()] + b"}}")
    head, _, merges = file.partition(b',"merges":[')
    return json.loads(head + b"}}") | {"merges": "[" + merges.decode().removesuffix("}}")}


def suits_gigatoken(content: Content) -> bool:
    return _is_plain_bpe(content) and _has_plain_names(content) and _shape(content) in _BYTE_LEVEL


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


def word_cut(content: Content) -> Cut | None:
    """Where texts can be cut without changing their ids, if anywhere."""
    names = [token["content"] for token in content["added_tokens"] if not token["special"]]
    if content["model"].get("dropout") or not _has_plain_names(content):
        return None
    if re.search(r"[^\s\0][\s▁]", "\0".join(names)):
        return None
    # A normaliser can put spaces in a name, or make of other text the spaces that a name has.
    normalized = [
        t["content"] for t in content["added_tokens"] if t["normalized"] and not t["special"]
    ]
    if content["normalizer"] and not all(re.fullmatch("[!-~]+", name) for name in normalized):
        return None
    shape = _shape(content)
    if cut := _SPLIT_INTO_WORDS.get(shape):
        return "before whitespace" if names and cut == "before punctuation" else cut
    cut, model = _UNSPLIT_BPE.get(shape), content["model"]
    if not cut or not _is_plain_bpe(content) or model["ignore_merges"] or "▁" not in model["vocab"]:
        return None
    joins_words = any("▁" in piece.lstrip("▁") for piece in model["vocab"])
    return None if joins_words or (names and cut == "around a space") else cut


def _is_plain_bpe(content: Content) -> bool:
    model = content["model"]
    extras = ("dropout", "continuing_subword_prefix", "end_of_word_suffix")
    return model["type"] == "BPE" and not any(map(model.get, extras))


def _has_plain_names(content: Content) -> bool:
    return not any(
        token["lstrip"] or token["rstrip"] or token["single_word"]
        for token in content["added_tokens"]
        if not token["special"]
    )


def _shape(content: Content) -> tuple[str, str]:
    return _in_words(content["normalizer"]), _in_words(content["pre_tokenizer"])


def _in_words(stage: Content | None) -> str:
    if not stage:
        return ""
    if stage["type"] == "Sequence":
        return " ".join(
            map(_in_words, stage.get("normalizers") or stage.get("pretokenizers") or [])
        )
    values = [stage[name] for name in _SETTINGS.get(stage["type"], ())]
    settings = [str(*value.values()) if isinstance(value, dict) else str(value) for value in values]
    return stage["type"] + (f"({', '.join(settings)})" if settings else "")
