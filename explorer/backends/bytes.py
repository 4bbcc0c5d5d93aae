"""lingua's byte tokenizer: the ids are the text's UTF-8."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from explorer.backends.common.added_tokens import Matcher, declaration, numbered, place_runs
from explorer.core.origin import Origin, Pipeline
from explorer.core.placement import Placement, from_sizes
from explorer.core.tokenizer import Tokenizer
from explorer.core.trace import Part, Stages, Word
from explorer.core.vocabulary import Spelling
from explorer.support.text import readable

_ENDS = ("<bos>", "<eos>")


class ByteTokenizer(Tokenizer):
    """BOS is 256 and EOS is 257. They are never matched in text, and decode to nothing."""

    def __init__(self, origin: Origin, names: Mapping[str, bool]) -> None:
        super().__init__(origin)
        self._names = dict(names)
        self.added_tokens = numbered(dict.fromkeys(_ENDS, True) | self._names, 256)
        self._matcher = Matcher(self.added_tokens[len(_ENDS) :])
        self._bytes = [bytes([value]) for value in range(256)]
        self._bytes += [token.piece.encode() for token in self.added_tokens]

    def _encode(self, text: str, parse_special: bool) -> list[int]:
        return self._matcher.encode(text, parse_special, self._spell_out)

    def _spell_out(self, text: str) -> list[int]:
        return list(text.encode())

    def _place(self, text: str, parse_special: bool) -> Placement:
        return place_runs(self._matcher.runs(text, parse_special), _place_bytes)

    def _trace(self, text: str, parse_special: bool) -> Stages:
        return self._matcher.trace(text, parse_special, _trace_bytes)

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
        own = self.added_tokens[len(_ENDS) :]
        return {}, {"tokenizer_class": "ByteTokenizer"} | declaration(own)

    def _with_names(self, names: Mapping[str, bool], origin: Origin) -> Tokenizer:
        return ByteTokenizer(origin, {**self._names, **names})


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
