"""What is counted of one tokenizer's tokens."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from explorer.backends.bulk.arrays import Encoded
from explorer.corpus.tallying.batches import Batch
from explorer.corpus.tallying.sampled import SampledTally
from explorer.corpus.tallying.summaries import (
    EVIDENCE,
    Adds,
    Counts,
    Examples,
    Sample,
    Top,
    scrambled,
)
from explorer.corpus.tallying.text import by_bucket
from explorer.support.rows import Rows, bounds_of
from explorer.support.text import Ints

PAIRS = 500_000
EXCERPT_CHARACTERS = 2000
_PAIRS_A_WINDOW = 256
_SHORTEST_TELLING_BYTES = 20
_CONTEXT_BYTES = 40


class Document(NamedTuple):
    score: float
    earliness: int
    source: str
    line: int
    tokens: int
    bytes: int
    text: str


@dataclass(frozen=True)
class TokenTally(Adds):
    """Of one tokenizer on one group. The arrays have a sum for each bootstrap bucket."""

    tokens: Ints
    paired_tokens: Ints
    lost: Ints
    ids: Counts
    lengths: Counts
    lost_characters: Counts
    lost_examples: Examples
    windows: Sample
    """Runs of neighbouring ids, for bigrams."""
    worst: Top
    longest: Top
    sampled: SampledTally


def tally_tokens(
    batch: Batch, encoded: Encoded, seed: int, so_far: Mapping[str, TokenTally]
) -> dict[str, TokenTally]:
    def tally(own: slice, before: TokenTally | None) -> TokenTally:
        ids, lost = (rows.part(own.start, own.stop) for rows in encoded)
        keys, places, utf8 = batch.keys[own], batch.places[own], batch.texts.utf8
        rows = own.start + np.repeat(np.arange(len(lost)), lost.lengths)
        points = batch.texts.code_points_at(utf8.bounds[rows] + lost.values)
        # A document of a few bytes always looks costly, and shows nothing.
        cost = ids.lengths / np.maximum(utf8.lengths[own], _SHORTEST_TELLING_BYTES)
        return TokenTally(
            by_bucket(places, ids.lengths),
            by_bucket(places, np.where(batch.paired[own], ids.lengths, 0)),
            by_bucket(places, lost.lengths),
            Counts.of(ids.values),
            Counts.of(ids.lengths),
            Counts.of(points),
            _examples(batch, points, rows, lost.values),
            _windows(ids, scrambled(keys, np.uint64(seed)), before),
            _top(batch, own, ids, cost),
            _top(batch, own, ids, ids.lengths),
            SampledTally(),
        )

    return {group: tally(own, so_far.get(group)) for group, own in batch.groups.items()}


def _top(batch: Batch, own: slice, ids: Rows, scores: NDArray) -> Top:
    def document(row: int) -> Document:
        index = own.start + row
        text, size = batch.texts.strings[index], len(batch.texts.encoded[index])
        rank = float(scores[row]), -int(batch.keys[index])
        return Document(*rank, *batch.where(index), len(ids[row]), size, text[:EXCERPT_CHARACTERS])

    return Top(tuple(map(document, np.lexsort((batch.keys[own], -scores))[:EVIDENCE].tolist())))


def _examples(batch: Batch, points: NDArray, rows: Ints, offsets: NDArray) -> Examples:
    found = {}
    for point, first in zip(*np.unique(points, return_index=True), strict=True):
        data, at = batch.texts.encoded[rows[first]], int(offsets[first])
        around = data[max(0, at - _CONTEXT_BYTES) : at + _CONTEXT_BYTES].decode(errors="ignore")
        found[int(point)] = int(batch.keys[rows[first]]), around
    return Examples(found)


def _windows(ids: Rows, priorities: NDArray, before: TokenTally | None) -> Sample:
    """Windows overlap by one token, so each pair of neighbours is in exactly one."""
    counts = -(-np.maximum(ids.lengths - 1, 0) // _PAIRS_A_WINDOW)
    rows = np.repeat(np.arange(len(ids)), counts)
    numbers = np.arange(len(rows)) - bounds_of(counts)[rows]
    priorities = scrambled(numbers, priorities[rows])
    if before:
        may_enter = priorities <= before.windows.cutoff
        rows, numbers, priorities = rows[may_enter], numbers[may_enter], priorities[may_enter]
    starts = ids.bounds[rows] + numbers * _PAIRS_A_WINDOW
    lengths = np.minimum(ids.bounds[rows + 1] - starts, _PAIRS_A_WINDOW + 1)
    return Sample.draw(priorities, ids.values, starts, lengths, PAIRS)
