"""tiktoken: OpenAI's encodings, and rank files such as lingua's, Llama's and Mistral's."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial
from typing import Any

import tiktoken

from explorer.backends.common import patterns
from explorer.backends.common.added_tokens import Matcher, declaration, numbered
from explorer.backends.common.merging import traced_merge
from explorer.backends.common.search import place_by_search
from explorer.backends.common.sharing import on_all_cores
from explorer.core.byte_symbols import from_symbols, to_symbols
from explorer.core.model import Model, StageSettings
from explorer.core.origin import Origin, Pipeline
from explorer.core.placement import Placement, from_exact_bytes
from explorer.core.tokenizer import Tokenizer
from explorer.core.trace import Part, Stages, Word
from explorer.core.vocabulary import AddedToken, Spelling
from explorer.errors import ExplorerError
from explorer.support.rows import Rows
from explorer.support.text import readable


class TiktokenTokenizer(Tokenizer):
    """tiktoken has no pieces, so a token's piece is its bytes written as text."""

    byte_level = can_change_model = True

    def __init__(
        self,
        origin: Origin,
        encoding: tiktoken.Encoding,
        added: Sequence[AddedToken] | None = None,
        nfc: bool = False,
    ) -> None:
        super().__init__(origin)
        self._library, self._nfc = encoding, nfc
        self.ranks = encoding._mergeable_ranks
        self._base_size = len(self.ranks)  # o200k_harmony has two names for one id.
        self.pattern = encoding._pat_str
        if added is None:
            added = [AddedToken(i, name) for name, i in encoding._special_tokens.items()]
        self.added_tokens = sorted(added, key=lambda token: token.id)
        # The library knows no ordinary added tokens, nor which of two overlapping names is longer.
        self._matcher = Matcher(self.added_tokens)

    @classmethod
    def from_ranks(
        cls,
        origin: Origin,
        ranks: dict[bytes, int],
        pattern: str,
        added: Sequence[AddedToken],
        *,
        nfc: bool = False,
    ) -> "TiktokenTokenizer":
        names = {token.piece: token.id for token in added}
        encoding = tiktoken.Encoding(
            origin.name, pat_str=pattern, mergeable_ranks=ranks, special_tokens=names
        )
        return cls(origin, encoding, added, nfc)

    @cached_property
    def loses_nothing(self) -> bool:  # type: ignore[override]
        has_every_byte = all(bytes([value]) in self.ranks for value in range(256))
        return has_every_byte and self.pattern in patterns.MATCHING_ALL

    @cached_property
    def model(self) -> Model:
        return Model("ranks", {to_symbols(data): rank for data, rank in self.ranks.items()})

    def stage_settings(self) -> StageSettings:
        split = {"type": "Split", "pattern": {"Regex": self.pattern}}
        normalizer = [{"type": "NFC"}] if self._nfc else []
        return {"normalizer": normalizer, "pre_tokenizer": [split], "decoder": []}

    def _normalized(self, text: str) -> str:
        return unicodedata.normalize("NFC", text) if self._nfc else text

    def _encode(self, text: str, parse_special: bool) -> list[int]:
        return self._matcher.encode(self._normalized(text), parse_special, self._encode_plain)

    def _encode_rows(self, texts: list[str]) -> Rows:
        """Short texts go many to a call, or the threads would mostly wait for one another."""
        if not self._separator:
            return super()._encode_rows(texts)
        return on_all_cores(partial(self._joined_rows, self._separator), texts)

    def _joined_rows(self, separator: AddedToken, texts: list[str]) -> Rows:
        name = separator.piece
        joined = name.join([*map(self._normalized, texts), ""])
        with suppress(ValueError):  # Taken alone, the text that it refuses is explained.
            ids = self._library.encode_to_numpy(
                joined, allowed_special={name}, disallowed_special=()
            )
            if len(rows := Rows.ended_by(ids, separator.id)) == len(texts) == joined.count(name):
                return rows
        return super()._encode_rows(texts)

    @cached_property
    def _separator(self) -> AddedToken | None:
        """A name that cannot overlap itself. Ordinary names are not the library's to find."""
        if not all(token.special for token in self.added_tokens):
            return None
        return next((t for t in self.added_tokens if re.fullmatch("<[^<>]+>", t.piece)), None)

    def _spell_out(self, text: str) -> list[int]:
        return self._encode_plain(self._normalized(text))

    def _encode_plain(self, text: str) -> list[int]:
        try:
            return self._library.encode(text, disallowed_special=())
        except ValueError as error:
            if run := re.search(r"(?<!\s)\s{100000,}", text):
                raise ExplorerError(
                    f"{self.name} cannot split the run of {len(run[0]):,} whitespace characters "
                    f"at position {run.start():,}. Shorten that run."
                ) from error
            raise

    def _place(self, text: str, parse_special: bool) -> Placement:
        ids, read = self._encode(text, parse_special), self._normalized(text)
        chunks = [token.bytes for token in self.vocabulary.lookup(ids)]
        # The bytes fall short only under a pattern that does not match all text.
        placed = from_exact_bytes(ids, chunks, read) or place_by_search(ids, chunks, read)
        if read == text:
            return placed
        from explorer.backends.common.composing import uncomposed

        return uncomposed(placed, text)

    def _trace(self, text: str, parse_special: bool) -> Stages:
        def words(part: str) -> list[Word]:
            return [self._trace_word(m[0]) for m in patterns.compiled(self.pattern).finditer(part)]

        return self._matcher.trace(self._normalized(text), parse_special, words)

    def _trace_word(self, word: str) -> Word:
        """Any two neighbours merge if their bytes are a token, whose id is the merge's rank."""
        data, ranks = word.encode(), self.ranks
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
        return sorted({*self.ranks.values(), *(token.id for token in self.added_tokens)})

    def _spell(self, ids: Sequence[int]) -> Spelling:
        data = self._library.decode_tokens_bytes(ids)
        return list(map(readable, data)), data

    def _pipeline(self) -> Pipeline:
        return {
            "library": "tiktoken",
            "algorithm": "Byte-level BPE",
            "normalizer": "NFC" if self._nfc else None,
            "pre_tokenizer": f"Split({self.pattern})",
            "byte_fallback": False,
            "switched_off": {},
        }

    def _files(self) -> tuple[dict[str, bytes], dict[str, Any]]:
        from explorer.backends.common.rank_file import rank_file

        by_rank = sorted(self.ranks.items(), key=lambda item: item[1])
        stated: dict[str, Any] = {
            "pattern": self.pattern,
            "nfc": self._nfc,
            "special_tokens": self.special_tokens,
        }
        ordinary = [token for token in self.added_tokens if not token.special]
        files = {"tokenizer.tiktoken": rank_file(dict(by_rank))}
        if self.origin.config.get("training"):  # No repo has this one, so it brings both forms.
            from explorer.backends.huggingface.from_ranks import converted

            parts = self.model, self.pattern, self._nfc, self.added_tokens, self.frames[0]
            files["tokenizer.json"] = converted(*parts)
            stated["tokenizer_class"] = "PreTrainedTokenizerFast"
        return files, stated | declaration(ordinary)

    def _with_names(self, names: Mapping[str, bool], origin: Origin) -> Tokenizer:
        normalized = {self._normalized(name): special for name, special in names.items()}
        added = [*self.added_tokens, *numbered(normalized, self.n_words)]
        return self.from_ranks(origin, self.ranks, self.pattern, added, nfc=self._nfc)

    def _with_model(
        self, model: Model, added: list[AddedToken], new_ids: Mapping[int, int], origin: Origin
    ) -> Tokenizer:
        ranks = {from_symbols(piece): rank for piece, rank in model.entries.items()}
        return self.from_ranks(origin, ranks, self.pattern, added, nfc=self._nfc)

    def _count_words(self, texts: list[str]) -> dict[str, int]:
        find, counts = patterns.compiled(self.pattern).finditer, Counter[str]()
        for text in texts:
            counts.update([match[0] for match in find(self._normalized(text))])
        return {to_symbols(word.encode()): count for word, count in counts.items()}
