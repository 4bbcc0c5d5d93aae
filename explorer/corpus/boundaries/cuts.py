"""Where a tokenizer cuts each of many texts."""

from functools import cached_property

import numpy as np

from explorer.core.tokenization import Tokenization
from explorer.core.tokenizer import Tokenizer
from explorer.support.rows import Rows, bounds_of, lengths_of
from explorer.support.text import Ints, Mask

_SPACE = ord(" ")
_JOINED_TEXTS = 2000


class Joined:
    """Texts with a line end after each, so that one number names a place in any of them."""

    def __init__(self, texts: list[str]) -> None:
        self.texts = texts
        self.text = "\n".join(texts) + "\n"
        self.starts = bounds_of(lengths_of(texts) + 1)
        """Of each text, and then the end of the whole."""

    @cached_property
    def utf8(self) -> np.ndarray:
        return np.frombuffer(self.text.encode(), np.uint8)

    @cached_property
    def begins_character(self) -> Mask:
        return (self.utf8 & 0xC0) != 0x80

    @cached_property
    def byte_starts(self) -> Ints:
        return np.append(np.flatnonzero(self.begins_character), len(self.utf8))[self.starts]

    @cached_property
    def places(self) -> Ints:
        """The character that each byte belongs to."""
        return np.cumsum(self.begins_character) - 1


def find_cuts(tokenizer: Tokenizer, joined: Joined, *, are_words: bool) -> Ints:
    """The sorted places at which one token has ended and another begins, each text encoded alone.

    Most tokens spell their text, and their sizes place them. Only the other texts need spans.
    """
    ids = tokenizer.encode_rows(joined.texts)
    cuts, spelled = _by_sizes(tokenizer, joined, ids)
    found, others = [cuts], np.flatnonzero(~spelled)
    for first in range(0, len(others), _JOINED_TEXTS):
        rows = others[first : first + _JOINED_TEXTS]
        together = _words_by_spans(tokenizer, joined, ids, rows) if are_words else None
        if together is not None:
            found.append(together)
            continue
        for row in rows.tolist():
            cut = tokenizer.tokenize(joined.texts[row], parse_special=False)
            found.append(cuts_of(cut) + joined.starts[row])
    is_cut = np.zeros(len(joined.text), bool)
    is_cut[np.concatenate(found)] = True
    is_cut[joined.starts[:-1]] = is_cut[joined.starts[1:] - 1] = False
    return np.flatnonzero(is_cut)


def cuts_of(cut: Tokenization) -> Ints:
    """Tokens that share a character overlap, so they make no cut."""
    return cut.starts[1:][cut.starts[1:] >= cut.ends[:-1]]


def _by_sizes(tokenizer: Tokenizer, joined: Joined, ids: Rows) -> tuple[Ints, Mask]:
    """The cuts in the texts that their tokens spell, but for a first space, and which those are."""
    used = np.flatnonzero(np.bincount(ids.values, minlength=1))
    chunks = [token.bytes for token in tokenizer.vocabulary.lookup(used.tolist())]
    entries = Rows(np.frombuffer(b"".join(chunks), np.uint8), bounds_of(lengths_of(chunks)))
    index = np.zeros(used.max(initial=0) + 1, np.int64)
    index[used] = np.arange(len(used))
    tokens = entries.take(index[ids.values])

    spelling, edges = np.append(tokens.values, np.uint8(0)), tokens.bounds[ids.bounds]
    theirs = edges[:-1] + (spelling[edges[:-1]] == _SPACE)
    ours = joined.byte_starts[:-1] + (joined.utf8[joined.byte_starts[:-1]] == _SPACE)
    sizes = joined.byte_starts[1:] - 1 - ours
    spelled = edges[1:] - theirs == sizes
    sizes = np.where(spelled, sizes, 0)
    text = Rows.cut(joined.utf8, ours, sizes)
    spelled &= text.count(text.values != Rows.cut(spelling, theirs, sizes).values) == 0

    counts = np.where(spelled, np.maximum(ids.lengths - 1, 0), 0)
    starts = Rows.cut(tokens.bounds, ids.bounds[:-1] + 1, counts).values
    starts = starts + np.repeat(ours - theirs, counts)
    return joined.places[starts[joined.begins_character[starts]]], spelled


def _words_by_spans(tokenizer: Tokenizer, joined: Joined, ids: Rows, rows: Ints) -> Ints | None:
    """One call for many words, or None if that gives other ids than they get alone."""
    words = [joined.texts[row].lstrip(" ") for row in rows.tolist()]
    cut = tokenizer.tokenize("".join(f" {word}" for word in words), parse_special=False)
    if not np.array_equal(cut.ids, ids.take(rows).values):
        return None
    cuts, bounds = cuts_of(cut), bounds_of(lengths_of(words) + 1)
    word = bounds.searchsorted(cuts, "right") - 1
    inside = (cuts > bounds[word] + 1) & (word < len(words))
    cuts, word = cuts[inside], word[inside]
    return cuts + (joined.starts[rows + 1] - 1 - bounds[1:])[word]
