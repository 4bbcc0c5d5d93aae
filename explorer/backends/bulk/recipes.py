"""How each kind of tokenizer is handed to gigatoken, and which texts must not be."""

import string
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import count
from operator import methodcaller
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import regex
from numpy.typing import NDArray

from explorer.backends.bulk import shapes
from explorer.backends.bulk.arrays import SEPARATOR
from explorer.backends.common import patterns
from explorer.backends.common.merging import merges_of, splits
from explorer.backends.common.rank_file import rank_file
from explorer.backends.common.steps import split_by
from explorer.core import fallback
from explorer.core.byte_symbols import BYTE_OF_SYMBOL
from explorer.core.model import Model
from explorer.core.tokenizer import Tokenizer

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
    start: Callable[[Any], Any]
    """Given gigatoken's class, which is not installed everywhere."""
    separator_id: int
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
    on_all_cores: bool = False
    """Each core takes a copy of the tables, which only the slower kind of BPE repays."""


def from_json(tokenizer: Tokenizer) -> Recipe | None:
    if tokenizer.describe()["algorithm"] != "Byte-level BPE":
        return None
    return _byte_level(shapes.parsed(tokenizer.files()["tokenizer.json"]))


def _byte_level(content: shapes.Content) -> Recipe | None:
    """The same pipeline in terms that gigatoken takes, with special tokens as text."""
    if not shapes.suits_gigatoken(content):
        return None
    vocabulary, added = content["model"]["vocab"], content["added_tokens"]
    ordinary = [token for token in added if not token["special"]]
    is_simple = shapes.names_never_compete(added)
    matched = ordinary if is_simple else []
    separator_id = max([*vocabulary.values(), *(token["id"] for token in added)]) + 1
    first_stand_in = odd = None
    # It insists on a token for every byte.
    if missing := [symbol for symbol in BYTE_OF_SYMBOL if symbol not in vocabulary]:
        first_stand_in = separator_id
        separator_id += len(missing)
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
        "added_tokens": [*matched, _separator(separator_id)],
        "normalizer": None,
        "pre_tokenizer": pre_tokenizer,
        "model": content["model"] | {"vocab": vocabulary},
    }
    names = [token["content"] for token in ordinary]
    if content["normalizer"] and not all(map(str.isascii, names)):
        return None
    return Recipe(
        methodcaller("from_json", msgspec.json.encode(whole)),
        separator_id,
        frozenset(() if matched is ordinary else names),
        odd,
        bool(content["normalizer"]),
        first_stand_in,
        cuts_between_words=_none_spans_words(names),
    )


def from_ranks(tokenizer: Any) -> Recipe | None:
    if tokenizer.pattern == patterns.LINGUA:
        # Llama 3 has entries that no merge makes, which gigatoken cannot read in a rank file.
        entries = tokenizer.model.entries
        model = Model("merges", entries, merges_of(entries), settings={"ignore_merges": True})
        return _from_model(tokenizer, model, split_by(patterns.LINGUA))
    if not (split := _SPLIT_NAMES.get(tokenizer.pattern)):
        return None
    ranks: dict[bytes, int] = tokenizer.ranks
    real_ids = np.fromiter(ranks.values(), np.uint32, len(ranks))
    is_dense = np.array_equal(real_ids, np.arange(len(ranks)))
    lines = rank_file(
        ranks if is_dense else dict(zip(sorted(ranks, key=ranks.__getitem__), count()))
    )

    def start(engine: Any) -> Any:
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "ranks")).write_bytes(lines)
            return engine.from_tiktoken(path, split, {SEPARATOR: len(ranks)})

    recipe = Recipe(start, len(ranks), real_ids=None if is_dense else np.sort(real_ids))
    return _with_names(recipe, tokenizer)


def from_sentencepiece(tokenizer: Tokenizer) -> Recipe | None:
    """Only Llama 2's kind. gigatoken can convert the file itself, but takes twice as long."""
    [settings] = tokenizer.stage_settings()["normalizer"]
    is_plain = settings["escape_whitespaces"] and not settings["treat_whitespace_as_suffix"]
    if not (is_plain and tokenizer.loses_nothing and (model := tokenizer.model)):
        return None
    is_bpe = model.algorithm == "scored merges" and not model.settings["unused"]
    if not is_bpe or shapes.joins_words(model.entries):
        return None
    added = tokenizer.added_tokens
    whole = {token.piece for token in added}.union(fallback.PIECES)
    # Neither side matches a control piece, unless it is one character.
    names = {t.piece for t in added if len(t.piece) == 1 or t.id in tokenizer.encode(t.piece)}
    scores = {piece: score for piece, score in model.scores.items() if piece not in whole}
    # Among equal scores the library merges from the left, so longer parts have to go first.
    merges = sorted(splits(scores), key=lambda p: (-scores[p[0] + p[1]], -len(p[0]), -len(p[1])))
    steps: list[Any] = [{"type": "Prepend", "prepend": "▁"}] if settings["add_dummy_prefix"] else []
    steps.append({"type": "Replace", "pattern": {"String": " "}, "content": "▁"})
    content: shapes.Content = {
        "added_tokens": [_separator(len(model.entries))],
        "normalizer": {"type": "Sequence", "normalizers": steps},
        "pre_tokenizer": None,
        "model": {"type": "BPE", "byte_fallback": True, "vocab": model.entries, "merges": merges},
    }
    return Recipe(
        methodcaller("from_json", msgspec.json.encode(content)),
        len(model.entries),
        frozenset(names | {name.replace("▁", " ") for name in names}),
        regex.compile("▁"),
        cuts_between_words=False,
        on_all_cores=True,
    )


def from_gguf(tokenizer: Any) -> Recipe | None:
    from explorer.backends.llama_cpp import splitting

    model = tokenizer.model
    if not (steps := splitting.AS_PIPELINES.get(tokenizer.split_patterns)):
        return None
    if not (recipe := _from_model(tokenizer, model, steps)):
        return None
    odd = "|".join(p.pattern for p in (recipe.odd_characters, splitting.ODD_CHARACTERS) if p)
    return replace(recipe, odd_characters=regex.compile(odd))


def _from_model(tokenizer: Tokenizer, model: Model, steps: shapes.Content) -> Recipe | None:
    content: shapes.Content = {
        "added_tokens": [],
        "normalizer": None,
        "pre_tokenizer": steps,
        "model": {"type": "BPE", **model.settings, "vocab": model.entries, "merges": model.merges},
    }
    recipe = _byte_level(content)
    return recipe and _with_names(recipe, tokenizer)


def _with_names(recipe: Recipe, tokenizer: Tokenizer) -> Recipe:
    """For an engine that is told nothing of the added tokens, nor of a normaliser."""
    names = frozenset(token.piece for token in tokenizer.added_tokens if not token.special)
    nfc = bool(tokenizer.describe()["normalizer"])
    return replace(recipe, names=names, nfc=nfc, cuts_between_words=_none_spans_words(names))


def _separator(token_id: int) -> shapes.Content:
    return {"id": token_id, "content": SEPARATOR, "normalized": False} | _NO_FLAGS


def _none_spans_words(names: Any) -> bool:
    return not any(" " in name.lstrip(" ") for name in names)


BY_LIBRARY: dict[str, Callable[[Tokenizer], Recipe | None]] = {
    "tokenizers": from_json,
    "tiktoken": from_ranks,
    "sentencepiece": from_sentencepiece,
    "llama.cpp": from_gguf,
}
