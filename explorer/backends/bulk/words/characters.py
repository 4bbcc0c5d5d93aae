"""A pipeline's normaliser and pre-tokenizer as a table by character, learnt from the library."""

import sys
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from explorer.backends.bulk.words.models import SPACE
from explorer.backends.huggingface.adapter import HuggingFaceTokenizer
from explorer.support.rows import Rows, distinct, lengths_of
from explorer.support.text import WHITESPACE, Ints, Mask, code_points

_FENCE = "jq"  # No mark composes with q, and no character becomes these two.
_UNTRIED = regex.compile(r"[\p{Cn}\p{GCB=Prepend}\0]")
_JOINS = regex.compile(r"[\p{M}\p{Cf}\p{GCB=Extend}\p{GCB=SpacingMark}]")
_JOINED_BELOW_BYTES = 6  # `Precompiled` takes a longer cluster character by character.


class PreTokens(NamedTuple):
    """Of many words, a row each."""

    points: Rows
    """Each pre-token after one space."""
    sources: Ints
    """For each of those code points, the character that it comes from."""
    unsure: Mask
    """The words in which characters may bear on one another, or be dropped."""


class Characters:
    def __init__(self, tokenizer: HuggingFaceTokenizer, mark: str) -> None:
        """`mark` is what the pipeline puts before each pre-token."""
        self._tokenizer, self._mark = tokenizer, mark
        self._rows = np.zeros(sys.maxunicode + 1, np.int32)
        # Row 0 is for what is unsure, or has not been met.
        self._becomes, self._sizes = Rows.of([[]]), np.zeros(1, np.int64)
        self._joins = np.zeros(1, bool)
        self._met = np.zeros(sys.maxunicode + 1, bool)
        self._reorders = tokenizer.normalize("e\u0301") == "e"  # Stripping accents takes NFD.

    def learn(self, points: NDArray) -> None:
        new = distinct(points[~self._met.take(points)])
        if not len(new):
            return
        self._met[new] = True
        tried = _UNTRIED.sub("", "".join(map(chr, new.tolist())))
        words = self._tokenizer.pre_tokens(_FENCE + "".join(c + _FENCE for c in tried))
        results = " ".join(word.removeprefix(self._mark) for word in words).split(_FENCE)[1:-1]
        becomes = {
            character: result
            for character, result in zip(tried, results, strict=True)
            if (result == " " if character in WHITESPACE else result.strip(" "))
            and not (self._reorders and _JOINS.match(character))
        }
        self._rows[code_points("".join(becomes))] = len(self._becomes) + np.arange(len(becomes))
        added = Rows.of_code_points(list(becomes.values()))
        self._becomes = Rows.stacked([self._becomes, added])
        self._sizes = np.append(self._sizes, lengths_of(list(map(str.encode, becomes))))
        self._joins = np.append(self._joins, np.fromiter(map(_JOINS.match, becomes), bool))

    def pre_tokens(self, words: Rows) -> PreTokens:
        """Each word must begin with a space, and its characters must have been learnt."""
        rows = self._rows.take(words.values)
        unsure = rows == 0
        joining = np.flatnonzero(self._joins.take(rows))
        sizes = self._sizes.take(rows.take(joining - 1)) + self._sizes.take(rows.take(joining))
        unsure[joining[sizes < _JOINED_BELOW_BYTES]] = True

        spelt = self._becomes.take(rows)
        sources = np.repeat(np.arange(len(rows)), spelt.lengths)
        is_space = spelt.values == SPACE
        kept = np.flatnonzero(~(is_space & np.append(is_space[1:], True)))
        bounds = kept.searchsorted(spelt.bounds.take(words.bounds))
        points = Rows(spelt.values.take(kept), bounds)
        return PreTokens(points, sources.take(kept), words.count(unsure) > 0)
