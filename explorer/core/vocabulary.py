"""What each id of a tokenizer stands for."""

from __future__ import annotations

import builtins
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse
from typing import TYPE_CHECKING, Literal, NamedTuple

from explorer.core.display import Drawable
from explorer.core.fallback import is_fallback
from explorer.support.text import is_utf8

if TYPE_CHECKING:
    import pandas as pd

Kind = Literal["text", "byte", "special", "unknown"]
KINDS: tuple[Kind, ...] = ("text", "byte", "special", "unknown")

Spelling = tuple[list[str], list[bytes]]
"""The pieces and the bytes of some ids."""


class Token(NamedTuple):
    id: int
    piece: str
    bytes: bytes
    kind: Kind


@dataclass(frozen=True)
class AddedToken:
    """An entry that is matched whole or inserted, never built from smaller pieces."""

    id: int
    piece: str
    special: bool = True
    lstrip: bool = False
    rstrip: bool = False
    single_word: bool = False
    normalized: bool = False


class Vocabulary(Drawable):
    """Entries in id order, as columns. Nothing is read from the tokenizer until it is asked for.

    `bytes` is what a token stands for, with a space before a word-initial token in every family:
    `Ġthe`, `▁the` and WordPiece's `the` are all `b" the"`. A family that marks word ends instead
    (CTRL) has no such space, and its mark is in `word_ends`.
    """

    drawn_by = "vocabulary"

    def __init__(
        self,
        name: str,
        list_ids: Callable[[], Sequence[int]],
        spell: Callable[[Sequence[int]], Spelling],
        *,
        added: Sequence[AddedToken],
        unknown_ids: Collection[int],
        ends_word: Callable[[str], bool] | None = None,
        base_size: int | None = None,
    ) -> None:
        self.name = name
        self.added = added
        self.unknown_ids = unknown_ids
        self._list_ids = list_ids
        self._spell = spell
        self._ends_word = ends_word
        self._base_size = base_size
        self._declared: dict[int, Kind] = {token.id: "special" for token in added if token.special}
        self._declared.update(dict.fromkeys(unknown_ids, "unknown"))
        self._seen: dict[int, Token] = {}
        self._bytes_seen: dict[int, builtins.bytes] = {}

    def __len__(self) -> int:
        return len(self.ids)

    def __contains__(self, token_id: object) -> bool:
        return token_id in self.id_set

    def __repr__(self) -> str:
        return f"<Vocabulary of {self.name}: {len(self):,} entries>"

    def lookup(self, ids: Sequence[int]) -> list[Token]:
        """The entries of some of this vocabulary's ids, without reading all the others."""
        try:
            return list(map(self._seen.__getitem__, ids))
        except KeyError:
            new = list(set(ids).difference(self._seen))
            pieces, data = self._spell(new)
            tokens = map(Token, new, pieces, data, self._classify(new, pieces, data))
            self._seen.update(dict(zip(new, tokens, strict=True)))
            return self.lookup(ids)

    def bytes_of(self, ids: Sequence[int]) -> list[builtins.bytes]:
        """Quicker than `lookup` for many new ids."""
        if new := list(filterfalse(self._bytes_seen.__contains__, ids)):
            self._bytes_seen.update(dict(zip(new, self._spell(new)[1], strict=True)))
        return list(map(self._bytes_seen.__getitem__, ids))

    @cached_property
    def ids(self) -> Sequence[int]:
        return self._list_ids()

    @property
    def base_size(self) -> int:
        """The size of the model's own vocabulary, which may list some added tokens too."""
        return len(self) - len(self.added) if self._base_size is None else self._base_size

    @property
    def pieces(self) -> list[str]:
        return self._spelling[0]

    @property
    def bytes(self) -> list[builtins.bytes]:
        return self._spelling[1]

    @cached_property
    def kinds(self) -> list[Kind]:
        return self._classify(self.ids, *self._spelling)

    @cached_property
    def word_ends(self) -> list[bool] | None:
        """Which entries close a word, in a family that marks ends (CTRL) instead of starts."""
        if self._ends_word is None:
            return None
        added = {token.piece for token in self.added}
        return [self._ends_word(piece) and piece not in added for piece in self.pieces]

    def to_frame(self) -> pd.DataFrame:
        """A row an entry: `id`, `piece`, `bytes`, `kind`, `added`, and `word_end` where marked."""
        import pandas as pd

        frame = pd.DataFrame(
            {"id": self.ids, "piece": self.pieces, "bytes": self.bytes, "kind": self.kinds}
        )
        frame["added"] = frame["id"].isin([token.id for token in self.added])
        if self.word_ends is not None:
            frame["word_end"] = self.word_ends
        return frame

    @cached_property
    def _spelling(self) -> Spelling:
        return self._spell(self.ids)

    @cached_property
    def id_set(self) -> Collection[object]:
        return self.ids if isinstance(self.ids, range) else frozenset(self.ids)

    def _classify(
        self, ids: Sequence[int], pieces: list[str], data: list[builtins.bytes]
    ) -> list[Kind]:
        declared = self._declared.get
        return [
            declared(token_id)
            or ("byte" if is_fallback(piece, raw) or not is_utf8(raw) else "text")
            for token_id, piece, raw in zip(ids, pieces, data, strict=True)
        ]
