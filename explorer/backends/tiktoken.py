"""tiktoken: OpenAI's encodings, and rank files such as lingua's and Llama 3's."""

import base64
import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

import regex
import tiktoken

from explorer.backends.common.added_tokens import trace_around
from explorer.backends.common.merging import traced_merge
from explorer.backends.common.search import place_by_search
from explorer.core.byte_symbols import to_symbols
from explorer.core.model import Model, StageSettings
from explorer.core.origin import Origin, Pipeline
from explorer.core.placement import Placement, from_exact_bytes
from explorer.core.tokenizer import Tokenizer
from explorer.core.trace import Part, Stages, Word
from explorer.core.vocabulary import AddedToken, Spelling
from explorer.errors import ExplorerError
from explorer.support.text import readable


class TiktokenTokenizer(Tokenizer):
    """tiktoken has no pieces, so a token's piece is its bytes written as text."""

    byte_level = True

    def __init__(self, origin: Origin, encoding: tiktoken.Encoding) -> None:
        super().__init__(origin)
        self._library = encoding
        self._ranks = encoding._mergeable_ranks
        self._base_size = len(self._ranks)  # o200k_harmony has two names for one id.
        self._pattern = encoding._pat_str
        self._names = set(encoding._special_tokens)
        by_id = sorted(encoding._special_tokens.items(), key=lambda item: item[1])
        self.added_tokens = [AddedToken(token_id, name) for name, token_id in by_id]

    @classmethod
    def from_ranks(
        cls, origin: Origin, ranks: dict[bytes, int], pattern: str, specials: Mapping[str, int]
    ) -> "TiktokenTokenizer":
        encoding = tiktoken.Encoding(
            origin.name, pat_str=pattern, mergeable_ranks=ranks, special_tokens=dict(specials)
        )
        return cls(origin, encoding)

    @cached_property
    def model(self) -> Model:
        return Model("ranks", {to_symbols(data): rank for data, rank in self._ranks.items()})

    def stage_settings(self) -> StageSettings:
        split = {"type": "Split", "pattern": {"Regex": self._pattern}}
        return {"normalizer": [], "pre_tokenizer": [split], "decoder": []}

    def _encode(self, text: str, parse_special: bool) -> list[int]:
        allowed = self._names if parse_special else set()
        try:
            return self._library.encode(text, allowed_special=allowed, disallowed_special=())
        except ValueError as error:
            if run := re.search(r"(?<!\s)\s{100000,}", text):
                raise ExplorerError(
                    f"{self.name} cannot split the run of {len(run[0]):,} whitespace characters "
                    f"at position {run.start():,}. Shorten that run."
                ) from error
            raise

    def _place(self, text: str, parse_special: bool) -> Placement:
        ids = self._encode(text, parse_special)
        chunks = [token.bytes for token in self.vocabulary.lookup(ids)]
        # The bytes fall short only under a pattern that does not match all text.
        return from_exact_bytes(ids, chunks, text) or place_by_search(ids, chunks, text)

    def _trace(self, text: str, parse_special: bool) -> Stages:
        def words(part: str) -> list[Word]:
            return [self._trace_word(match[0]) for match in regex.finditer(self._pattern, part)]

        return trace_around(text, self.special_tokens if parse_special else {}, words)

    def _trace_word(self, word: str) -> Word:
        """Any two neighbours merge if their bytes are a token, whose id is the merge's rank."""
        data, ranks = word.encode(), self._ranks
        symbols = [bytes([value]) for value in data]
        steps, pieces = traced_merge(
            symbols, lambda pair: ranks.get(pair[0] + pair[1]), readable, singly=True
        )
        if data in ranks and len(pieces) > 1:
            return Word.whole(word, "lookup", ranks[data])
        parts = [Part(start, end, ranks[piece]) for start, end, piece in pieces]
        return Word(word, "merges", list(map(readable, symbols)), steps, parts)

    def _decode(self, ids: list[int]) -> str:
        return self._library.decode(ids)

    def _list_ids(self) -> Sequence[int]:
        return sorted({*self._ranks.values(), *(token.id for token in self.added_tokens)})

    def _spell(self, ids: Sequence[int]) -> Spelling:
        data = self._library.decode_tokens_bytes(ids)
        return list(map(readable, data)), data

    def _pipeline(self) -> Pipeline:
        return {
            "library": "tiktoken",
            "algorithm": "Byte-level BPE",
            "normalizer": None,
            "pre_tokenizer": f"Split({self._pattern})",
            "byte_fallback": False,
            "switched_off": {},
        }

    def _files(self) -> tuple[dict[str, bytes], dict[str, Any]]:
        by_rank = sorted(self._ranks.items(), key=lambda item: item[1])
        lines = (b"%s %d\n" % (base64.b64encode(token), rank) for token, rank in by_rank)
        stated = {"pattern": self._pattern, "special_tokens": self.special_tokens}
        return {"tokenizer.tiktoken": b"".join(lines)}, stated

    def _extended(self, names: list[str], origin: Origin) -> Tokenizer:
        specials = self.special_tokens | {name: self.n_words + i for i, name in enumerate(names)}
        for short, long in pairwise(sorted(specials)):
            if long.startswith(short):
                raise ExplorerError(
                    f"tiktoken may match {short!r} where the text has {long!r}. "
                    "Choose names of which none is the start of another."
                )
        return self.from_ranks(origin, self._ranks, self._pattern, specials)
