"""Where a tokenizer cuts each of many texts."""

from functools import cached_property

import numpy as np

from explorer.backends.bulk.arrays import Texts
from explorer.backends.bulk.sizes import spans_by_size
from explorer.core.tokenization import Tokenization
from explorer.core.tokenizer import Tokenizer
from explorer.support.rows import Rows, bounds_of, lengths_of
from explorer.support.text import Ints, Mask

_JOINED_TEXTS = 2000


class Joined:
    """Texts with a line end after each, so that one number names a place in any of them."""

    def __init__(self, texts: list[str]) -> None:
        self.texts = texts
        self.text = "\n".join(texts) + "\n"
        self.starts = bounds_of(lengths_of(texts) + 1)
        """Of each text, and then the end of the whole."""

    @cached_property
    def flat(self) -> Texts:
        return Texts(self.texts)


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
    return _cuts(cut.starts, cut.ends)


def _cuts(starts: Ints, ends: Ints) -> Ints:
    """Tokens that share a character overlap, so they make no cut."""
    return starts[1:][starts[1:] >= ends[:-1]]


def _by_sizes(tokenizer: Tokenizer, joined: Joined, ids: Rows) -> tuple[Ints, Mask]:
    """The cuts in the texts that their tokens spell, and which those are."""
    starts, ends, spelled = spans_by_size(tokenizer, joined.flat, ids)
    kept = np.repeat(spelled, ids.lengths)
    offsets = np.repeat(joined.starts[:-1], ids.lengths)
    return _cuts((starts.values + offsets)[kept], (ends.values + offsets)[kept]), spelled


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
