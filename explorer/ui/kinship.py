"""Which two tokenizers a page that compares versions should open on."""

from collections.abc import Callable, Sequence
from itertools import combinations

from explorer.core.tokenizer import Tokenizer

Pair = tuple[Tokenizer, Tokenizer]

_NEAR_IN_SIZE, _MOSTLY_SHARED = 0.1, 0.95
_BYTES_AND_MARKERS = 300


def are_related(a: Tokenizer, b: Tokenizer) -> bool:
    """Whether one has nearly all the entries of the other."""
    one, other = set(a.vocabulary.bytes), set(b.vocabulary.bytes)
    return len(one & other) >= _MOSTLY_SHARED * min(len(one), len(other))


def are_versions(a: Tokenizer, b: Tokenizer) -> bool:
    """Any byte-level vocabulary has all the entries of `bytes`, and that shows nothing."""
    return min(a.n_words, b.n_words) > _BYTES_AND_MARKERS and are_related(a, b)


def are_near_in_size(a: Tokenizer, b: Tokenizer) -> bool:
    return abs(a.n_words - b.n_words) <= _NEAR_IN_SIZE * a.n_words


def nearest(tokenizers: Sequence[Tokenizer], fits: Callable[..., bool]) -> Pair | None:
    """Of the pairs that fit, the nearest in size; of those, the one that was added last."""
    pairs = list(combinations(tokenizers, 2))[::-1]
    pairs.sort(key=lambda pair: abs(pair[0].n_words - pair[1].n_words))
    return next((pair for pair in pairs if fits(*pair)), None)
