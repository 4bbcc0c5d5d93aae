"""lingua's mock tokenizer, which lets already tokenized data through."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from explorer.core.origin import Origin, Pipeline
from explorer.core.placement import Placement, from_spans
from explorer.core.tokenizer import Tokenizer
from explorer.core.trace import Stages, Word
from explorer.core.vocabulary import Spelling
from explorer.errors import ExplorerError
from explorer.support.text import WHITESPACE

_WORD = re.compile(f"[^{WHITESPACE}]+")
_DIGITS = 15  # Any longer number would be rounded in JSON and in the browser.


class MockTokenizer(Tokenizer):
    """The text `"5 17 3000"` encodes to `[5, 17, 3000]`. `n_words` is 256, but any id passes."""

    def _encode(self, text: str, parse_special: bool) -> list[int]:
        words = _WORD.findall(text)
        for word in words:
            if not (word.isascii() and word.isdigit() and len(word) <= _DIGITS):
                raise ExplorerError(
                    f"{self.name} reads ids with whitespace between them, and {word[:40]!r} is "
                    "not an id. Choose another tokenizer for ordinary text."
                )
        return list(map(int, words))

    def _place(self, text: str, parse_special: bool) -> Placement:
        spans = [match.span() for match in _WORD.finditer(text)]
        return from_spans(self._encode(text, parse_special), spans)

    def _trace(self, text: str, parse_special: bool) -> Stages:
        return Stages(text, [Word.whole(word, "lookup", int(word)) for word in _WORD.findall(text)])

    def _decode(self, ids: list[int]) -> str:
        return " ".join(map(str, ids))

    def _valid_ids(self) -> range:
        return range(10**_DIGITS)

    def _list_ids(self) -> Sequence[int]:
        return range(256)

    def _spell(self, ids: Sequence[int]) -> Spelling:
        return list(map(str, ids)), [b" %d" % token_id for token_id in ids]

    def _pipeline(self) -> Pipeline:
        return {
            "library": "built in",
            "algorithm": "Pass-through",
            "normalizer": None,
            "pre_tokenizer": "Whitespace",
            "byte_fallback": False,
            "switched_off": {},
        }

    def _files(self) -> tuple[dict[str, bytes], dict[str, Any]]:
        return {}, {"tokenizer_class": "MockTokenizer"}

    def _with_names(self, names: Mapping[str, bool], origin: Origin) -> Tokenizer:
        raise ExplorerError(f"{self.name} reads only ids. Add tokens to another tokenizer.")
