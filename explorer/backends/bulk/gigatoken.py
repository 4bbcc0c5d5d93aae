"""Bulk encoding of byte-level BPE by gigatoken."""

import json
import string
import tempfile
import unicodedata
from pathlib import Path
from typing import Any

import gigatoken
import numpy as np

from explorer.backends.bulk.arrays import Encoded, Rows, Texts, no_values
from explorer.backends.bulk.library import LibraryEngine
from explorer.core.byte_symbols import BYTE_OF_SYMBOL

# gigatoken remembers every word that it meets, so it starts afresh now and then.
_BYTES_BETWEEN_RESTARTS = 80_000_000


class GigatokenEngine:
    """`source` is a `tokenizer.json` as `shapes.parsed` gives it, or a rank file with its split's name."""

    def __init__(self, library: LibraryEngine, source: dict[str, Any] | tuple[bytes, str]) -> None:
        self.name = "gigatoken"
        self._library = library
        self._first_stand_in: int | None = None
        self._normalizes = self._isolates_digits = False
        self._source = self._adapted(source) if isinstance(source, dict) else source
        self._restart()

    def encode(self, texts: Texts) -> Encoded:
        if self._bytes_seen > _BYTES_BETWEEN_RESTARTS:
            self._restart()
        self._bytes_seen += len(texts.utf8.values)
        layout = self._engine.encode_batch(texts.encoded).layout
        ids = Rows(np.asarray(layout.content.data), np.asarray(layout.offsets.data))
        lost = no_values(len(texts))
        starts, points, _ = texts.wide
        unsettled = [
            point
            for point in np.flatnonzero(np.bincount(points))
            if self._needs_library(chr(point))
        ]
        rows = texts.utf8.rows_at(starts[np.isin(points, unsettled)])
        if self._first_stand_in is not None:
            rows = np.append(rows, ids.rows_at(np.flatnonzero(ids.values >= self._first_stand_in)))
        if not len(rows := np.unique(rows)):
            return Encoded(ids, lost)
        redone = self._library.encode(Texts([texts.strings[row] for row in rows]))
        return Encoded(ids.replaced(rows, redone.ids), lost.replaced(rows, redone.lost))

    def _needs_library(self, character: str) -> bool:
        """gigatoken knows a later Unicode than the libraries do, so it splits new letters, and
        composes recent marks, differently."""
        kind = unicodedata.category(character)
        if kind == "Cn" or (self._isolates_digits and kind[0] == "N"):
            return True
        composes = kind[0] == "M" or not unicodedata.is_normalized("NFD", character)
        return self._normalizes and composes and unicodedata.ucd_3_2_0.category(character) == "Cn"

    def _adapted(self, content: dict[str, Any]) -> str:
        """The same pipeline in terms that gigatoken takes, with special tokens as text."""
        vocabulary, added = content["model"]["vocab"], content["added_tokens"]
        matched = [token for token in added if not token["special"]]
        self._normalizes = bool(content["normalizer"])
        # It insists on a token for every byte. Texts in which a stand-in turns up are redone.
        if missing := [symbol for symbol in BYTE_OF_SYMBOL if symbol not in vocabulary]:
            self._first_stand_in = max([*vocabulary.values(), *(t["id"] for t in added)]) + 1
            vocabulary = vocabulary | {s: i for i, s in enumerate(missing, self._first_stand_in)}
        # It has no Digits step, but added tokens cut a text in the same way.
        match content["pre_tokenizer"]:
            case {"pretokenizers": [{"type": "Digits"}, rest]}:
                self._isolates_digits, content = True, content | {"pre_tokenizer": rest}
                flags = dict.fromkeys(("special", "lstrip", "rstrip", "single_word"), False)
                matched += [
                    {"id": vocabulary[digit], "content": digit, "normalized": True, **flags}
                    for digit in string.digits
                ]
        model = content["model"] | {"vocab": vocabulary}
        rest = {key: value for key, value in content.items() if key not in ("model", "merges")}
        whole = rest | {"added_tokens": matched, "post_processor": None, "model": model}
        return json.dumps(whole).removesuffix("}}") + ',"merges":' + content["merges"] + "}}"

    def _restart(self) -> None:
        self._bytes_seen = 0
        self._engine: Any = None
        if isinstance(self._source, str):
            self._engine = gigatoken.Tokenizer.from_json(self._source)
            return
        ranks, split = self._source
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "ranks")).write_bytes(ranks)
            self._engine = gigatoken.Tokenizer.from_tiktoken(path, split)
