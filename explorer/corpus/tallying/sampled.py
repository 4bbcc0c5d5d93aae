"""What takes spans or decoding, and so is counted on a sample unless asked otherwise."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from rapidfuzz.distance import Levenshtein

from explorer.backends.bulk.placed import place_all
from explorer.core.tokenizer import Tokenizer
from explorer.corpus.tallying.summaries import Adds, Top
from explorer.corpus.tallying.text import SAMPLE_BYTES, TextTally
from explorer.support.rows import Rows, bounds_of, lengths_of
from explorer.support.text import ints, whitespace_mask

_SPREAD_BYTES = 100_000
_LEAST_SAMPLE_BYTES = 5000
_LONGEST_WORD = 40
_PASSAGE_CHARACTERS = 10_000


@dataclass(frozen=True)
class SampledTally(Adds):
    documents: int = 0
    bytes: int = 0
    characters: int = 0
    round_trips: int = 0
    edits: int = 0
    """Characters to insert, delete or replace, from the texts to their decoded ids."""
    words: int = 0
    continued: int = 0
    fragmented: Top = field(default_factory=Top)


class Passages:
    """All of a small corpus, and a sample of each group of a larger."""

    def __init__(self, groups: Mapping[str, TextTally]) -> None:
        is_small = sum(text.bytes.sum() for text in groups.values()) <= SAMPLE_BYTES
        share = SAMPLE_BYTES if is_small else max(_SPREAD_BYTES // len(groups), _LEAST_SAMPLE_BYTES)
        self.texts: list[str] = []
        self._groups: dict[str, tuple[int, int, bool]] = {}
        for group, text in groups.items():
            first = len(self.texts)
            self.texts += text.passages(share)
            self._groups[group] = first, len(self.texts), text.has_words

    def tally(self, tokenizer: Tokenizer, ids: Rows) -> dict[str, SampledTally]:
        return {
            group: tally_sample(tokenizer, self.texts[first:end], ids.part(first, end), has_words)
            for group, (first, end, has_words) in self._groups.items()
        }


def tally_sample(
    tokenizer: Tokenizer, texts: list[str], ids: Rows, at_words: bool = True
) -> SampledTally:
    words = _count_words(tokenizer, texts, ids) if at_words else ()
    decoded = [tokenizer.decode(ids[row].tolist()) for row in range(len(texts))]
    changed = [(text, back) for text, back in zip(texts, decoded, strict=True) if text != back]
    edits = sum(_edits(tokenizer, text, back) for text, back in changed)
    sizes = sum(len(text.encode()) for text in texts), sum(map(len, texts))
    return SampledTally(len(texts), *sizes, len(texts) - len(changed), edits, *words)


def _edits(tokenizer: Tokenizer, text: str, decoded: str) -> int:
    """Edit distance takes quadratic time, so a long document makes the trip again in passages."""
    if len(text) <= _PASSAGE_CHARACTERS:
        return Levenshtein.distance(text, decoded, score_hint=1)
    starts = range(0, len(text), _PASSAGE_CHARACTERS)
    passages = [text[start : start + _PASSAGE_CHARACTERS] for start in starts]
    ids = tokenizer.encode_batch(passages, parse_special=False)
    trips = zip(passages, map(tokenizer.decode, ids), strict=True)
    return sum(_edits(tokenizer, *trip) for trip in trips)


def _count_words(tokenizer: Tokenizer, texts: list[str], ids: Rows) -> tuple[int, int, Top]:
    """The words, those that several tokens touch, and those that most do."""
    placed, text = place_all(tokenizer, texts, ids, parse_special=False), "\n".join(texts)
    offsets = np.repeat(bounds_of(lengths_of(texts) + 1)[:-1], placed.ids.lengths)
    starts, ends = placed.starts.values + offsets, placed.ends.values + offsets
    # SentencePiece gives a character's first bytes empty spans, just before it.
    empty = np.flatnonzero(starts == ends)
    tokens = tokenizer.vocabulary.lookup(placed.ids.values[empty].tolist())
    ends[empty] += ints([token.kind == "byte" for token in tokens])
    edges = np.flatnonzero(np.diff(whitespace_mask(text), prepend=True, append=True))
    firsts, lasts = edges[0::2], edges[1::2]
    pieces = starts.searchsorted(lasts) - np.sort(ends).searchsorted(firsts, "right")
    split = (pieces > 1) & (lasts - firsts <= _LONGEST_WORD)
    found = zip(*(column[split].tolist() for column in (pieces, firsts, lasts)), strict=True)
    fragmented = Top() + Top(tuple((count, text[first:last]) for count, first, last in found))
    return len(pieces), int((pieces > 1).sum()), fragmented
