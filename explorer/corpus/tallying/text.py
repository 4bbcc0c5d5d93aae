"""What is counted of the text itself, whatever the tokenizer."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from explorer.backends.bulk.arrays import Texts
from explorer.corpus.tallying.batches import Batch
from explorer.corpus.tallying.summaries import Adds, Sample, scrambled
from explorer.support.rows import lengths_of
from explorer.support.text import WHITESPACE, Ints

BUCKETS = 1024
SAMPLE_BYTES = 300_000
PASSAGE_BYTES = 10_000

_IS_WHITESPACE = np.zeros(sys.maxunicode + 1, bool)
_IS_WHITESPACE[list(map(ord, WHITESPACE))] = True
_IS_UNSPACED = np.zeros(sys.maxunicode + 1, bool)
for _first, _last in (
    *((0x0E00, 0x109F), (0x1780, 0x17FF), (0x1950, 0x1AAF)),  # Thai to Myanmar, Khmer, Tai
    *((0x3040, 0x30FF), (0x3400, 0xA4CF), (0xF900, 0xFAFF), (0x20000, 0x3FFFF)),  # Kana, Han, Yi
    *((0x1B00, 0x1B7F), (0xA980, 0xA9FF), (0xAA60, 0xAADF)),  # Balinese, Javanese, more Myanmar
):
    _IS_UNSPACED[_first : _last + 1] = True


@dataclass(frozen=True)
class TextTally(Adds):
    """Of one group. Each array has a sum for each bootstrap bucket."""

    documents: Ints
    bytes: Ints
    characters: Ints
    words: Ints
    multibyte: Ints
    unspaced: Ints
    """Characters of scripts that put no spaces between words."""
    line_breaks: Ints
    paired_documents: Ints
    """Without the lines that a translation lacks."""
    paired_characters: Ints
    sample: Sample

    @property
    def has_words(self) -> bool:
        return bool(self.words.any() and self.unspaced.sum() * 4 <= self.characters.sum())

    def passages(self, budget: int) -> list[str]:
        rows = self.sample.within(budget).rows
        # A passage from a long document may begin or end inside a character.
        return [rows[row].tobytes().decode(errors="ignore") for row in range(len(rows))]


def by_bucket(keys: Ints, amounts: NDArray) -> Ints:
    return np.bincount(keys % BUCKETS, amounts, BUCKETS).astype(np.int64)


def tally_text(batch: Batch, seed: int, so_far: Mapping[str, TextTally]) -> dict[str, TextTally]:
    utf8 = batch.texts.utf8
    wide_starts, points, _ = batch.texts.wide
    amounts = (
        np.ones(len(utf8)),
        utf8.lengths,
        characters := lengths_of(batch.texts.strings),
        _words(batch.texts),
        np.diff(wide_starts.searchsorted(utf8.bounds)),
        np.diff(wide_starts[_IS_UNSPACED.take(points)].searchsorted(utf8.bounds)),
        utf8.count(utf8.values == ord("\n")),
        batch.paired,
        np.where(batch.paired, characters, 0),
    )
    priorities = scrambled(batch.keys, np.uint64(seed))
    lengths = np.minimum(utf8.lengths, PASSAGE_BYTES)
    slack = (utf8.lengths - lengths + 1).astype(np.uint64)
    starts = utf8.bounds[:-1] + (priorities % slack).astype(np.int64)

    def tally(group: str, own: slice) -> TextTally:
        cutoff = so_far[group].sample.cutoff if group in so_far else priorities.max()
        rows = own.start + np.flatnonzero(priorities[own] <= cutoff)
        sample = Sample.draw(
            priorities[rows], utf8.values, starts[rows], lengths[rows], SAMPLE_BYTES
        )
        sums = [by_bucket(batch.places[own], amount[own]) for amount in amounts]
        return TextTally(*sums, sample)  # type: ignore[arg-type, call-arg]

    return {group: tally(group, own) for group, own in batch.groups.items()}


def _words(texts: Texts) -> Ints:
    data, bounds = texts.utf8.values, texts.utf8.bounds
    blank = (data == ord(" ")) | (data - np.uint8(ord("\t")) <= ord("\r") - ord("\t"))
    starts, points, sizes = texts.wide
    spaces = np.flatnonzero(_IS_WHITESPACE.take(points))
    for offset in range(3):
        blank[starts[spaces] + np.minimum(offset, sizes[spaces] - 1)] = True
    after_blank = np.append(True, blank)
    after_blank[bounds] = True
    return texts.utf8.count(after_blank[:-1] > blank)
