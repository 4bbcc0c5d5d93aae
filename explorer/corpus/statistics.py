"""Formulas over tallies. One that has no data gives NaN, never 0."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from explorer.corpus.tallying.summaries import Counts
from explorer.support.rows import Rows
from explorer.support.text import Ints

RESAMPLES = 1000
FEWEST_DOCUMENTS = 10

Interval = tuple[float, float, float]
"""An estimate, and the ends of its 95% interval."""
NO_INTERVAL: Interval = (math.nan, math.nan, math.nan)


def ratio(top: float, bottom: float) -> float:
    return float(top / bottom) if bottom else math.nan


class Bootstrap:
    """The same draws of buckets for every quantity, which makes comparisons paired."""

    def __init__(self, documents: Ints, seed: int) -> None:
        self._filled = np.flatnonzero(documents)
        self._seed = seed

    def sums(self, by_bucket: Ints) -> NDArray:
        """The true sum, and then the sum in each resample if there are enough documents."""
        total = np.array([by_bucket.sum()], float)
        if len(self._filled) < FEWEST_DOCUMENTS:
            return total
        amounts = by_bucket[self._filled].astype(float)
        return np.append(total, _resampled_sums(amounts.tobytes(), self._seed))

    def ratio(self, top: Ints, bottom: Ints) -> Interval:
        with np.errstate(all="ignore"):
            return interval(self.sums(top) / self.sums(bottom))


def interval(values: NDArray) -> Interval:
    """Of an estimate followed by its resamples."""
    if not np.isfinite(values[0]):
        return NO_INTERVAL
    if len(values) == 1 or not np.isfinite(values).all():
        return float(values[0]), math.nan, math.nan
    ranked, tail = np.sort(values[1:]), RESAMPLES // 40
    return float(values[0]), float(ranked[tail - 1]), float(ranked[-tail])


@lru_cache(256)
def _resampled_sums(floats: bytes, seed: int) -> NDArray:
    """Several measures, and all tokenizers, divide by the same sums."""
    amounts = np.frombuffer(floats)
    # Not `@`: waking BLAS's threads costs more than this product does.
    return np.einsum("rb,b->r", _draws(len(amounts), seed), amounts)


@lru_cache(4)
def _draws(buckets: int, seed: int) -> NDArray:
    """How many times each resample holds each bucket."""
    picks = np.random.default_rng(seed).integers(
        buckets, size=(RESAMPLES, buckets), dtype=np.uint32
    )
    draws = np.empty(picks.shape)
    for row, own in zip(draws, picks, strict=True):
        row[:] = np.bincount(own, minlength=buckets)
    return draws


def entropy(counts: NDArray, alpha: float = 1) -> float:
    """Rényi's, in bits. At order 1 it is Shannon's.

    >>> entropy(np.array([1, 1, 2]))
    1.5
    """
    if not counts.sum():
        return math.nan
    shares = counts / counts.sum()
    if alpha == 1:
        return float(-(shares * np.log2(shares)).sum()) + 0.0
    most = shares.max()  # Taken out of the sum, which would underflow at a high order.
    return float((alpha * np.log2(most) + np.log2(((shares / most) ** alpha).sum())) / (1 - alpha))


def bigram_entropy(windows: Rows) -> float:
    """Of the next token given this one."""
    inside = np.ones(len(windows.values), bool)
    inside[windows.bounds[1:] - 1] = False
    firsts, seconds = windows.values[inside], windows.values[np.roll(inside, 1)]
    pairs = firsts.astype(np.uint64) << np.uint64(32) | seconds
    return entropy(np.unique(pairs, return_counts=True)[1]) - entropy(Counts.of(firsts).counts)


def gini(costs: NDArray) -> NDArray:
    """Over the first axis.

    >>> float(gini(np.array([1.0, 3.0])))
    0.25
    """
    size = len(costs)
    with np.errstate(all="ignore"):
        return (
            (2 * np.arange(size) - size + 1) @ np.sort(costs, axis=0) / (size * costs.sum(axis=0))
        )


def percentile(lengths: Counts, share: float) -> int:
    """The least length that this share of the documents does not pass."""
    reached = np.cumsum(lengths.counts)
    return int(lengths.keys[reached.searchsorted(share * reached[-1] - 1e-9)])
