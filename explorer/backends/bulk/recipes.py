"""How each kind of tokenizer is handed to gigatoken, and which texts must not be."""

import base64
import json
import string
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import gigatoken
import numpy as np
import regex
from numpy.typing import NDArray

from explorer.backends.bulk import shapes
from explorer.backends.common import patterns
from explorer.core.byte_symbols import BYTE_OF_SYMBOL
from explorer.core.tokenizer import Tokenizer

# Not Llama 3's: its file has entries that no merge makes, which gigatoken cannot read.
_SPLIT_NAMES = {
    patterns.R50K: "r50k",
    patterns.GPT2: "r50k",
    patterns.CL100K: "cl100k",
    patterns.QWEN: "qwen2",
    patterns.O200K: "o200k",
    patterns.TEKKEN: "nemotron",
}
_NO_FLAGS = dict.fromkeys(("special", "lstrip", "rstrip", "single_word"), False)


@dataclass(frozen=True)
class Recipe:
    start: Callable[[], Any]
    names: frozenset[str] = frozenset()
    """A text that holds one goes to the library."""
    odd_characters: Any = None
    """A pattern for characters beyond ASCII, likewise."""
    nfc: bool = False
    """The tokenizer composes text, and the engine does not."""
    first_stand_in: int | None = None
    """From here on, ids stand for bytes that the tokenizer lacks."""
    real_ids: NDArray | None = None
    cuts_between_words: bool = True
    """A text can be encoded in parts that begin with a space."""


def from_json(content: shapes.Content) -> Recipe | None:
    """The same pipeline in terms that gigatoken takes, with special tokens as text."""
    if not shapes.suits_gigatoken(content):
        return None
    vocabulary, added = content["model"]["vocab"], content["added_tokens"]
    ordinary = [token for token in added if not token["special"]]
    is_simple = shapes.names_never_compete(added)
    matched = ordinary if is_simple else []
    first_stand_in = odd = None
    # It insists on a token for every byte.
    if missing := [symbol for symbol in BYTE_OF_SYMBOL if symbol not in vocabulary]:
        first_stand_in = max([*vocabulary.values(), *(token["id"] for token in added)]) + 1
        vocabulary = vocabulary | {symbol: i for i, symbol in enumerate(missing, first_stand_in)}
    match content["pre_tokenizer"]:
        case {"pretokenizers": [{"type": "Digits"}, pre_tokenizer]}:
            # It has no such step, but added tokens cut a text in the same way.
            odd = regex.compile(r"\p{N}")
            digits = [
                {"id": vocabulary[d], "content": d, "normalized": True} for d in string.digits
            ]
            matched = [digit | _NO_FLAGS for digit in digits]
        case _:
            pre_tokenizer = content["pre_tokenizer"]
    whole = {
        "added_tokens": matched,
        "normalizer": None,
        "pre_tokenizer": pre_tokenizer,
        "model": content["model"] | {"vocab": vocabulary},
    }
    source = json.dumps(whole).removesuffix("}}") + ',"merges":' + content["merges"] + "}}"
    names = [token["content"] for token in ordinary]
    if content["normalizer"] and not all(map(str.isascii, names)):
        return None
    return Recipe(
        partial(gigatoken.Tokenizer.from_json, source),
        frozenset(() if matched is ordinary else names),
        odd,
        bool(content["normalizer"]),
        first_stand_in,
        cuts_between_words=_none_spans_words(names),
    )


def from_ranks(tokenizer: Any) -> Recipe | None:
    if not (split := _SPLIT_NAMES.get(tokenizer.pattern)):
        return None
    ranks: dict[bytes, int] = tokenizer.ranks
    real_ids = np.fromiter(ranks.values(), np.uint32, len(ranks))
    order = np.argsort(real_ids)
    encoded = list(map(base64.b64encode, ranks))
    lines = b"".join([b"%s %d\n" % (encoded[i], place) for place, i in enumerate(order.tolist())])

    def start() -> Any:
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "ranks")).write_bytes(lines)
            return gigatoken.Tokenizer.from_tiktoken(path, split)

    names = _ordinary_names(tokenizer)
    is_dense = real_ids.max() == len(ranks) - 1
    return Recipe(
        start,
        names,
        nfc=bool(tokenizer.describe()["normalizer"]),
        real_ids=None if is_dense else real_ids[order],
        cuts_between_words=_none_spans_words(names),
    )


def from_sentencepiece(tokenizer: Tokenizer) -> Recipe | None:
    """Only Llama 2's kind, which loses no text. gigatoken would match its control pieces."""
    pipeline = tokenizer.describe()
    [settings] = tokenizer.stage_settings()["normalizer"]
    changes = ("precompiled_charsmap", "remove_extra_whitespaces", "treat_whitespace_as_suffix")
    is_plain = settings["escape_whitespaces"] and not any(map(settings.get, changes))
    model = tokenizer.model
    if not (is_plain and pipeline["algorithm"] == "BPE" and pipeline["byte_fallback"] and model):
        return None
    if model.settings["unused"] or any("▁" in piece.lstrip("▁") for piece in model.entries):
        return None
    names = {token.piece for token in tokenizer.added_tokens}
    return Recipe(
        partial(gigatoken.Tokenizer.from_sentencepiece, tokenizer.files()["tokenizer.model"]),
        frozenset(names | {name.replace("▁", " ") for name in names} | {"▁"}),
        cuts_between_words=False,
    )


def from_gguf(tokenizer: Any) -> Recipe | None:
    from explorer.backends.llama_cpp import splitting

    model = tokenizer.model
    if not (steps := splitting.AS_PIPELINES.get(tokenizer.split_patterns)):
        return None
    content: shapes.Content = {
        "added_tokens": [],
        "normalizer": None,
        "pre_tokenizer": steps,
        "model": {"type": "BPE", **model.settings, "vocab": model.entries},
        "merges": json.dumps(model.merges),
    }
    if not (recipe := from_json(content)):
        return None
    names = _ordinary_names(tokenizer)
    odd = "|".join(p.pattern for p in (recipe.odd_characters, splitting.ODD_CHARACTERS) if p)
    return replace(
        recipe,
        names=names,
        odd_characters=regex.compile(odd),
        cuts_between_words=_none_spans_words(names),
    )


def _ordinary_names(tokenizer: Tokenizer) -> frozenset[str]:
    return frozenset(token.piece for token in tokenizer.added_tokens if not token.special)


def _none_spans_words(names: Any) -> bool:
    return not any(" " in name.lstrip(" ") for name in names)
