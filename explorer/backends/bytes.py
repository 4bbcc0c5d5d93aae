"""lingua's byte tokenizer: the ids are the text's UTF-8."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from explorer.backends.common.added_tokens import place_around, trace_around
from explorer.core.origin import Origin, Pipeline
from explorer.core.placement import Placement, from_sizes
from explorer.core.tokenizer import Tokenizer
from explorer.core.trace import Part, Stages, Word
from explorer.core.vocabulary import AddedToken, Spelling
from explorer.support.text import readable

_ENDS = ("<bos>", "<eos>")


class ByteTokenizer(Tokenizer):
    """BOS is 256 and EOS is 257. They are never matched in text, and decode to nothing."""

    def __init__(self, origin: Origin, extra: Sequence[str] = ()) -> None:
        super().__init__(origin)
        names = (*_ENDS, *extra)
        self.added_tokens = [AddedToken(256 + i, name) for i, name in enumerate(names)]
        self._extra = {token.piece: token.id for token in self.added_tokens[len(_ENDS) :]}
        self._bytes = [bytes([value]) for value in range(256)] + [n.encode() for n in names]

    def _encode(self, text: str, parse_special: bool) -> list[int]:
        return self._place(text, parse_special).ids if self._extra else list(text.encode())

    def _place(self, text: str, parse_special: bool) -> Placement:
        return place_around(text, self._extra if parse_special else {}, _place_bytes)

    def _trace(self, text: str, parse_special: bool) -> Stages:
        return trace_around(text, self._extra if parse_special else {}, _trace_bytes)

    def _decode(self, ids: list[int]) -> str:
        return readable(b"".join(self._bytes[i] for i in ids if i not in (256, 257)))

    def _list_ids(self) -> Sequence[int]:
        return range(len(self._bytes))

    def _spell(self, ids: Sequence[int]) -> Spelling:
        data = [self._bytes[i] for i in ids]
        return list(map(readable, data)), data

    def _pipeline(self) -> Pipeline:
        return {
            "library": "built in",
            "algorithm": "UTF-8 bytes",
            "normalizer": None,
            "pre_tokenizer": None,
            "byte_fallback": False,
            "switched_off": {},
        }

    def _files(self) -> tuple[dict[str, bytes], dict[str, Any]]:
        return {}, {"tokenizer_class": "ByteTokenizer", "extra_special_tokens": list(self._extra)}

    def _extended(self, names: list[str], origin: Origin) -> Tokenizer:
        return ByteTokenizer(origin, [*self._extra, *names])


def _trace_bytes(text: str) -> list[Word]:
    parts = [
        Part(place, place + 1, value)
        for place, character in enumerate(text)
        for value in character.encode()
    ]
    return [Word(text, "bytes", list(text), [], parts)]


def _place_bytes(text: str) -> Placement:
    data = text.encode()
    return from_sizes(list(data), np.ones(len(data), np.int64), data)
