"""The partition of a text that lets every character be drawn exactly once."""

from __future__ import annotations

from enum import IntEnum
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from explorer.support.text import Ints, Mask, covered, whitespace_mask

if TYPE_CHECKING:
    from explorer.core.tokenization import Tokenization


class Role(IntEnum):
    """What became of a segment's text."""

    TOKEN = 0
    SHARED = 1  # several tokens share a character
    SPECIAL = 2
    UNKNOWN = 3
    INSERTED = 4  # a token with no text, such as BOS
    DAMAGED = 5  # has tokens, but some of its bytes are in none of them
    FOLDED = 6  # whitespace that the tokenizer has no use for
    DROPPED = 7
    TRUNCATED = 8


class Segment(NamedTuple):
    text: str
    tokens: list[int]
    start: int
    role: str


class Partition(NamedTuple):
    """Segment `i` is the text `bounds[i]:bounds[i + 1]` and the tokens `firsts[i]:firsts[i + 1]`."""

    bounds: Ints
    firsts: Ints
    roles: Ints

    def segments(self, text: str) -> list[Segment]:
        bounds, firsts = self.bounds.tolist(), self.firsts.tolist()
        names = [role.name.lower() for role in Role]
        return [
            Segment(text[start:end], list(range(first, last)), start, names[role])
            for start, end, first, last, role in zip(
                bounds, bounds[1:], firsts, firsts[1:], self.roles.tolist(), strict=False
            )
        ]


def partition(cut: Tokenization) -> Partition:
    firsts = group_starts(cut)
    starts = cut.starts[firsts]
    fate = fates(cut)
    # A stretch without tokens ends where its fate changes, or where a token stands in it.
    opens = np.diff(fate, prepend=-1) != 0
    opens[starts[starts < len(fate)]] = True
    gaps = np.flatnonzero(opens & (fate != Role.TOKEN))

    order = np.argsort(np.concatenate([starts, gaps]), kind="stable")
    sizes = np.concatenate([np.diff(firsts, append=len(cut)), np.zeros_like(gaps)])
    return Partition(
        bounds=np.append(np.concatenate([starts, gaps])[order], len(cut.text)),
        firsts=np.append(0, np.cumsum(sizes[order])),
        roles=np.concatenate([_group_roles(cut, firsts), fate[gaps]])[order],
    )


def group_starts(cut: Tokenization) -> Ints:
    """The first token of each run of tokens that share a character."""
    # SentencePiece gives a character to its last token and empty spans to those before it.
    waiting = (cut.starts == cut.ends) & ~cut.inserted
    if waiting.any():
        waiting &= ~cut.per_token(lambda token: token.bytes == b" ", bool)
    joins = np.zeros(len(cut), bool)
    joins[1:] = cut.starts[1:] < cut.ends[:-1] + waiting[:-1]
    return np.flatnonzero(~joins | cut.inserted)


def fates(cut: Tokenization) -> np.ndarray:
    """For each character, `Role.TOKEN` or the reason why no token covers it."""
    fate = np.where(whitespace_mask(cut.text), np.int8(Role.FOLDED), np.int8(Role.DROPPED))
    fate[cut.discarded] = Role.DROPPED
    for start, end in cut.truncated:
        fate[start:end] = Role.TRUNCATED
    fate[covered(len(fate), cut.starts, cut.ends)] = Role.TOKEN
    return fate


def _group_roles(cut: Tokenization, firsts: Ints) -> Ints:
    def any_in_group(mask: Mask) -> Mask:
        return np.logical_or.reduceat(mask, firsts)

    damaged = cut.discarded.searchsorted(cut.ends) > cut.discarded.searchsorted(cut.starts)
    rules = {
        Role.INSERTED: cut.inserted[firsts],
        Role.UNKNOWN: any_in_group(cut.is_kind("unknown")),
        Role.DAMAGED: any_in_group(damaged),
        Role.SHARED: np.diff(firsts, append=len(cut)) > 1,
        Role.SPECIAL: cut.is_kind("special")[firsts],
    }
    return np.select(list(rules.values()), list(rules), Role.TOKEN)
