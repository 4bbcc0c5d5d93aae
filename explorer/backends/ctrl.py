"""Salesforce's CTRL, with the ids of transformers' `CTRLTokenizer` and with offsets."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from itertools import chain
from typing import Any

import numpy as np
import regex

from explorer.backends.common.added_tokens import Matcher, declaration, place_runs
from explorer.backends.common.merging import merge, traced_merge
from explorer.core.model import Model
from explorer.core.origin import Origin, Pipeline
from explorer.core.placement import Placement
from explorer.core.saving import json_file, merges_file
from explorer.core.tokenizer import Tokenizer
from explorer.core.trace import Part, Stages, Word
from explorer.core.vocabulary import AddedToken, Spelling
from explorer.errors import ExplorerError
from explorer.support.text import code_points, ints, whitespace_mask

CONTINUES = "@@"
WORD_END = "</w>"
_WORD = regex.compile(r"\S+\n?")


class CtrlTokenizer(Tokenizer):
    """A word takes one line feed that directly follows it. All other line feeds are dropped."""

    unk_id: int
    has_control_codes = True

    def __init__(
        self,
        origin: Origin,
        vocab: dict[str, int],
        merges: Sequence[tuple[str, str]],
        unk_token: str,
        names: Mapping[str, bool],
    ) -> None:
        super().__init__(origin)
        if unk_token not in vocab:
            raise ExplorerError(
                f"{origin.name} has no entry {unk_token!r}, which CTRL needs for unknown pieces. "
                "Add it to vocab.json, or name another with unk_token."
            )
        new = [name for name in names if name not in vocab]
        vocab = vocab | {name: i for i, name in enumerate(new, max(vocab.values()) + 1)}
        self._vocab, self._merges, self._names = vocab, merges, dict(names)
        self._ranks = {pair: rank for rank, pair in enumerate(merges)}
        self._pieces = {token_id: piece for piece, token_id in vocab.items()}
        whole = {unk_token: True, **names}
        self.added_tokens = [AddedToken(vocab[name], name, whole[name]) for name in whole]
        self._matcher = Matcher(self.added_tokens)
        self.unk_id = vocab[unk_token]

    @cached_property
    def model(self) -> Model:
        marks = {"end_of_word_suffix": WORD_END, "continued_entry_suffix": CONTINUES}
        return Model("merges", self._vocab, self._merges, settings=marks)

    def _ends_word(self, piece: str) -> bool:
        return not piece.endswith(CONTINUES)

    @cached_property
    def _cut(self) -> Callable[[str], tuple[list[int], list[int]]]:
        return lru_cache(maxsize=200_000)(partial(_cut_word, self._vocab, self._ranks, self.unk_id))

    def _encode(self, text: str, parse_special: bool) -> list[int]:
        return self._matcher.encode(text, parse_special, self._spell_out)

    def _spell_out(self, text: str) -> list[int]:
        return [token_id for word in _WORD.findall(text) for token_id in self._cut(word)[0]]

    def _place(self, text: str, parse_special: bool) -> Placement:
        return place_runs(self._matcher.runs(text, parse_special), self._place_words)

    def _place_words(self, text: str) -> Placement:
        cuts = list(map(self._cut, _WORD.findall(text)))
        ids = list(chain.from_iterable(cut[0] for cut in cuts))
        sizes = ints(list(chain.from_iterable(cut[1] for cut in cuts)))
        line_feed, in_word = code_points(text) == ord("\n"), ~whitespace_mask(text)
        in_word[1:] |= line_feed[1:] & in_word[:-1]
        positions, taken = np.flatnonzero(in_word), np.cumsum(sizes)
        lost = np.flatnonzero(line_feed & ~in_word)
        return Placement(ids, positions[taken - sizes], positions[taken - 1] + 1, lost)

    def _trace(self, text: str, parse_special: bool) -> Stages:
        return self._matcher.trace(
            text, parse_special, lambda part: map(self._trace_word, _WORD.findall(part))
        )

    def _trace_word(self, word: str) -> Word:
        symbols = _symbols(word)
        steps, pieces = traced_merge(symbols, self._ranks.get)
        parts = []
        for start, end, piece in pieces:
            entry = piece.removesuffix(WORD_END) if end == len(word) else piece + CONTINUES
            parts.append(Part(start, end, self._vocab.get(entry, self.unk_id)))
        return Word(word, "merges", symbols, steps, parts)

    def _decode(self, ids: list[int]) -> str:
        return " ".join(self._pieces[i] for i in ids).replace(CONTINUES + " ", "").strip()

    def _list_ids(self) -> Sequence[int]:
        return sorted(self._pieces)

    def _spell(self, ids: Sequence[int]) -> Spelling:
        pieces = [self._pieces[token_id] for token_id in ids]
        return pieces, [piece.removesuffix(CONTINUES).encode() for piece in pieces]

    def _pipeline(self) -> Pipeline:
        return {
            "library": "built in",
            "algorithm": "CTRL BPE",
            "normalizer": None,
            "pre_tokenizer": f"Split({_WORD.pattern})",
            "byte_fallback": False,
            "switched_off": {},
        }

    def _files(self) -> tuple[dict[str, bytes], dict[str, Any]]:
        files = {"vocab.json": json_file(self._vocab), "merges.txt": merges_file(self._merges)}
        return files, {"tokenizer_class": "CTRLTokenizer"} | declaration(self.added_tokens[1:])

    def _with_names(self, names: Mapping[str, bool], origin: Origin) -> Tokenizer:
        unk_token = self._pieces[self.unk_id]
        return CtrlTokenizer(origin, self._vocab, self._merges, unk_token, {**self._names, **names})


def _cut_word(
    vocab: Mapping[str, int], ranks: Mapping[tuple[str, str], int], unk_id: int, word: str
) -> tuple[list[int], list[int]]:
    """The word's ids, and how many characters each stands for."""
    *inner, last = merge(_symbols(word), ranks.get)
    last = last.removesuffix(WORD_END)
    pieces = [part + CONTINUES for part in inner] + [last]
    return [vocab.get(piece, unk_id) for piece in pieces], [*map(len, inner), len(last)]


def _symbols(word: str) -> list[str]:
    return [*word[:-1], word[-1] + WORD_END]
