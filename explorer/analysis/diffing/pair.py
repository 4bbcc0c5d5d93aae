"""The two tokenizers of a diff, in terms that hold across formats."""

from collections.abc import Hashable, Sequence
from functools import cached_property
from itertools import chain
from operator import eq
from typing import Any, Literal

from explorer.analysis.diffing.merges import Merges, comparable_merges
from explorer.analysis.diffing.result import By
from explorer.analysis.diffing.steps import stages_of
from explorer.analysis.entry_identity import identities
from explorer.core.tokenizer import Tokenizer
from explorer.errors import ExplorerError

Ids = list[int] | None
"""None where the tokenizer refuses the text."""
Outcome = Literal["same", "other tokens", "other decoding"]


class Version:
    """One of the two. An entry's identity is a value that the same entry has in the other."""

    def __init__(self, tokenizer: Tokenizer, identities: Sequence[Hashable]) -> None:
        self.tokenizer = tokenizer
        self.identity_of = dict(zip(tokenizer.vocabulary.ids, identities, strict=True))
        self.stages = stages_of(tokenizer)

    @cached_property
    def ids_of(self) -> dict[Hashable, list[int]]:
        """By identity. A fallback byte shares its identity with a character."""
        ids: dict[Hashable, list[int]] = {}
        for token_id, identity in self.identity_of.items():
            ids.setdefault(identity, []).append(token_id)
        return ids

    @cached_property
    def textless_ids(self) -> set[int]:
        """Special and unknown tokens, which each library decodes in its own way."""
        vocabulary = self.tokenizer.vocabulary
        entries = zip(vocabulary.ids, vocabulary.kinds, strict=True)
        return {token_id for token_id, kind in entries if kind in ("special", "unknown")}

    def encode(self, text: str) -> Ids:
        try:
            return self.tokenizer.encode(text)
        except ExplorerError:
            return None

    def encode_all(self, texts: list[str]) -> Sequence[Ids]:
        if len(texts) == 1:  # SentencePiece starts threads for any batch.
            return [self.encode(texts[0])]
        try:
            return self.tokenizer.encode_batch(texts)
        except ExplorerError:
            return list(map(self.encode, texts))

    def decode(self, ids: Ids) -> str | None:
        try:
            return None if ids is None else self.tokenizer.decode(ids)
        except ExplorerError:
            return None

    def identities(self, ids: Ids) -> list[Hashable] | None:
        return None if ids is None else list(map(self.identity_of.get, ids, ids))

    def pieces(self, ids: Ids) -> list[str] | None:
        return None if ids is None else [t.piece for t in self.tokenizer.vocabulary.lookup(ids)]


class Pair:
    def __init__(self, a: Tokenizer, b: Tokenizer, by: By) -> None:
        self.a, self.b = map(Version, (a, b), identities(a, b))
        self.by = by
        self.one_library = a.describe()["library"] == b.describe()["library"]
        """Then the two write a setting alike if it is alike, so any change is a real one."""
        self._one_decoder = self.one_library and self.alike_in("decoder")

    def alike_in(self, stage: str) -> bool:
        return self.a.stages[stage] == self.b.stages[stage]

    @cached_property
    def one_model(self) -> bool:
        return (
            self.a.tokenizer.model is not None and self.a.tokenizer.model == self.b.tokenizer.model
        )

    @cached_property
    def merges(self) -> tuple[Merges, Merges] | None:
        return comparable_merges(self.a.tokenizer, self.b.tokenizer)

    @cached_property
    def unshared_ids(self) -> tuple[list[int], list[int]]:
        """Of the entries that only the one has, and only the other."""
        a, b = self.a, self.b
        return (
            [i for i, identity in a.identity_of.items() if identity not in b.ids_of],
            [i for i, identity in b.identity_of.items() if identity not in a.ids_of],
        )

    @cached_property
    def renumbered_ids(self) -> list[tuple[int, int]]:
        """An entry's id in the one and in the other."""
        moved: list[tuple[int, int]] = []
        for identity, ids in self.a.ids_of.items():
            others = self.b.ids_of.get(identity, ids)
            if others == ids:
                continue
            if len(ids) > 1 or len(others) > 1:  # Those that keep their ids do not count.
                ids, others = (
                    [i for i in ids if i not in others],
                    [i for i in others if i not in ids],
                )
            moved += zip(ids, others, strict=False)
        return moved

    def compared(self, a_ids: Ids, b_ids: Ids) -> tuple[Any, Any]:
        """The tokens, in the form in which they should be equal."""
        if self.by == "ids":
            return a_ids, b_ids
        return self.a.identities(a_ids), self.b.identities(b_ids)

    def outcome(self, text: str) -> Outcome:
        [outcome] = self.outcomes([text])
        return outcome

    def outcomes(self, texts: list[str], decode_together: bool = False) -> list[Outcome]:
        """`decode_together` is quicker, and misses what a decoder does only at the ends of a text."""
        cuts = list(zip(self.a.encode_all(texts), self.b.encode_all(texts), strict=True))
        agreed = [eq(*self.compared(*cut)) for cut in cuts]
        outcomes: list[Outcome] = ["same" if equal else "other tokens" for equal in agreed]
        if self._one_decoder:
            return outcomes
        decodable = {i: cut for i, cut in enumerate(cuts) if agreed[i] and self._decodable(*cut)}
        if decode_together:
            joined = (
                list(chain.from_iterable(ids)) for ids in zip(*decodable.values(), strict=True)
            )
            if not decodable or self._decode_alike(*joined):
                return outcomes
        for i, cut in decodable.items():
            if not self._decode_alike(*cut):
                outcomes[i] = "other decoding"
        return outcomes

    def _decodable(self, a_ids: Ids, b_ids: Ids) -> bool:
        if a_ids is None or b_ids is None:
            return False
        a, b = self.a.textless_ids, self.b.textless_ids
        return self.one_library or (a.isdisjoint(a_ids) and b.isdisjoint(b_ids))

    def _decode_alike(self, a_ids: Ids, b_ids: Ids) -> bool:
        return self.a.decode(a_ids) == self.b.decode(b_ids)
