"""One of the two tokenizers, in terms that hold across formats."""

from collections.abc import Hashable
from functools import cached_property

from explorer.analysis.probes import own_text
from explorer.core.tokenizer import Tokenizer
from explorer.errors import ExplorerError

UNKNOWN = "unknown"


class Side:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer

    @cached_property
    def meanings(self) -> dict[int, Hashable]:
        """What each id stands for. Formats spell one piece differently, so this goes by bytes."""
        vocabulary = self.tokenizer.vocabulary
        ends = vocabulary.word_ends or [False] * len(vocabulary)
        columns = zip(vocabulary.ids, vocabulary.bytes, vocabulary.kinds, ends, strict=True)
        return {
            token_id: UNKNOWN if kind == "unknown" else (data, "word end") if end else data
            for token_id, data, kind, end in columns
        }

    @cached_property
    def entries(self) -> dict[Hashable, list[int]]:
        """The ids that have each meaning. A fallback byte shares its meaning with a character."""
        entries: dict[Hashable, list[int]] = {}
        for token_id, meaning in self.meanings.items():
            entries.setdefault(meaning, []).append(token_id)
        return entries

    def own_texts(self) -> list[str]:
        return [text for text in map(own_text, self.tokenizer.vocabulary.bytes) if text]

    def encode(self, text: str) -> list[int] | None:
        """None if the tokenizer refuses the text."""
        try:
            return self.tokenizer.encode(text)
        except ExplorerError:
            return None

    def encode_all(self, texts: list[str]) -> list[list[int] | None]:
        try:
            return list(self.tokenizer.encode_batch(texts))
        except ExplorerError:
            return list(map(self.encode, texts))

    def meant(self, ids: list[int] | None) -> list[Hashable] | None:
        return None if ids is None else list(map(self.meanings.get, ids, ids))

    def pieces(self, ids: list[int] | None) -> list[str] | None:
        return None if ids is None else [t.piece for t in self.tokenizer.vocabulary.lookup(ids)]
