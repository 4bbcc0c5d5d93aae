"""Mending the library's offsets, which can overlap, leave gaps or be shifted."""

import itertools
import unicodedata
from collections.abc import Callable, Collection
from functools import cache

import numpy as np

from explorer.core.placement import Placement
from explorer.support.text import WHITESPACE, Mask, code_points, covered, whitespace_mask

Normalize = Callable[[str], str]

_CONTEXT = 6


def unshift(
    placed: Placement, text: str, splitters: Collection[int], removes: Callable[[str], bool]
) -> Placement:
    """Undo the shift after characters that a `Precompiled` normaliser removed.

    It loses count of those that open a stretch, which is the text or what follows one of the
    `splitters` (indices of matched added tokens). They join the stretch's first token.
    """
    starts, ends = placed.starts.copy(), placed.ends.copy()
    edges = [-1, *splitters, len(starts)]
    for before, after in itertools.pairwise(edges):
        opening = int(ends[before]) if before >= 0 else 0
        closing = int(starts[after]) if after < len(starts) else len(text)
        first = opening
        while first < closing and removes(text[first]):
            first += 1
        if first > opening and after > before + 1:
            inner = slice(before + 1, after)
            moved = starts[inner] + (first - opening)
            starts[inner] = np.where(moved == first, opening, np.minimum(moved, closing))
            ends[inner] = np.minimum(ends[inner] + (first - opening), closing)
    return placed._replace(starts=starts, ends=ends)


def without_removed(
    placed: Placement,
    text: str,
    splitters: list[int],
    removes: Callable[[str], bool],
    normalize: Normalize,
) -> Placement:
    """What `Precompiled` removes is lost, even inside a token's span.

    It also places the end of an expansion, as of ½, on a removed character after it.
    """
    removed = [c for c in set(text) if not c.isprintable() and removes(c)]
    if not removed:
        return placed
    in_names = covered(len(text), placed.starts[splitters], placed.ends[splitters])
    places = np.flatnonzero(np.isin(code_points(text), list(map(ord, removed))) & ~in_names)
    expands = cache(lambda character: len(normalize(f"a{character}a")) > len(normalize("aaa")))
    taken = [place for place in places.tolist() if place and expands(text[place - 1])]
    return placed._replace(
        starts=placed.starts - np.isin(placed.starts, taken),
        ends=placed.ends - np.isin(placed.ends - 1, taken),
        discarded=np.union1d(placed.discarded, places),
    )


def in_order(placed: Placement) -> Placement:
    """Widen spans until neither end moves backwards, as reordered combining marks make them."""
    starts = np.minimum.accumulate(placed.starts[::-1])[::-1]
    return placed._replace(starts=starts, ends=np.maximum.accumulate(placed.ends))


def give_spaces_to_marks(placed: Placement, text: str, lone: Mask, leading: Mask) -> Placement:
    """A word-start mark stands for the space before the word, never for its first letter.

    `leading` says which tokens begin with the mark, and `lone` which are nothing else.
    """
    starts, ends = placed.starts, placed.ends
    borrowed = lone & (np.append(starts[1:], len(text)) < ends)
    previous_ends = np.append(0, ends[:-1])
    ends = np.where(borrowed, np.maximum(starts, previous_ends), ends)
    space = np.append(whitespace_mask(text), False)
    takes = leading & (starts > previous_ends) & space[starts - 1] & (borrowed | ~space[starts])
    return in_order(placed._replace(starts=starts - takes, ends=ends))


def absorb_composed(placed: Placement, text: str, normalize: Normalize) -> Placement:
    """Let a token cover the marks that the normaliser composed into its last character."""
    ends = placed.ends.copy()
    next_starts = np.append(placed.starts[1:], len(text))
    gaps = np.flatnonzero(next_starts > ends)
    gaps = gaps[~whitespace_mask(text)[ends[gaps]]] if len(gaps) else gaps
    discarded = set(placed.discarded.tolist())
    for index, end, limit in zip(gaps, ends[gaps].tolist(), next_starts[gaps], strict=True):
        grown = end
        while grown < limit and grown not in discarded and _is_composed(text, grown, normalize):
            grown += 1
        sharing = np.searchsorted(placed.ends, end)
        ends[sharing : index + 1] = np.where(placed.starts[sharing : index + 1] < end, grown, end)
    return placed._replace(ends=np.maximum.accumulate(ends))


def _is_composed(text: str, place: int, normalize: Normalize) -> bool:
    """Whether an uncovered character is a mark that still has a say in the normalised text."""
    character = unicodedata.normalize("NFKD", text[place])[0]
    continues = unicodedata.category(character)[0] == "M" or "\u1160" <= character <= "\u11ff"
    if not continues or text[place] in WHITESPACE:
        return False
    before, after = text[max(0, place - _CONTEXT) : place], text[place + 1 : place + _CONTEXT]
    return normalize(before + text[place] + after) != normalize(before + after)
