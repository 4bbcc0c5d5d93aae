"""Looking for texts on which two tokenizers differ."""

from collections.abc import Iterable, Iterator
from typing import Any

from explorer.analysis import probes
from explorer.analysis.diffing.blame import stage_at_fault
from explorer.analysis.diffing.declared import changes
from explorer.analysis.diffing.result import By, Diff, Difference
from explorer.analysis.diffing.side import Side
from explorer.errors import ExplorerError
from explorer.loading import Spec, load_all
from explorer.support.text import clean

SHRUNK_PER_SOURCE = 100
_BATCH_CHARACTERS = 200_000


def diff(a: Spec, b: Spec, texts: Iterable[str] | None = None, *, by: By = "ids") -> Diff:
    """Compare two tokenizers on `texts`, on built-in probes, and on every token's own text.

    `by="pieces"` compares what the tokens stand for, and so ignores renumbering.

    >>> diff("bytes", "bytes").identical
    True
    """
    if by not in ("ids", "pieces"):
        raise ExplorerError(f"by is {by!r}. Give 'ids' or 'pieces'.")
    if isinstance(texts, bytes) or not isinstance(texts, Iterable | None):
        raise ExplorerError(f"texts must be a list of str, not {type(texts).__name__}.")
    first, second = map(Side, load_all([a, b]))
    pair = _Pair(first, second, by)
    given = () if texts is None else [texts] if isinstance(texts, str) else texts
    sources: dict[str, Iterable[str]] = {
        "your texts": map(clean, given),
        "built-in probes": [*probes.built_in(), *_around_added_tokens(first, second)],
        "tokens' own texts": dict.fromkeys(first.own_texts() + second.own_texts()),
    }
    tried, differing = {}, {}
    differences: dict[str, Difference] = {}
    for source, each in sources.items():
        count, failed, sample = pair.search(each)
        if count:
            tried[source], differing[source] = count, failed
        for text in sample:
            short = probes.shrink(text, pair.differs)
            if short not in differences:
                differences[short] = pair.difference(short, source, text)
    names = first.tokenizer.name, second.tokenizer.name
    return Diff(*names, by, changes(first, second), [*differences.values()], tried, differing)


class _Pair:
    def __init__(self, a: Side, b: Side, by: By) -> None:
        self._a, self._b, self._by = a, b, by

    def differs(self, text: str) -> bool:
        first, second = self._compared(self._a.encode(text), self._b.encode(text))
        return first != second

    def search(self, texts: Iterable[str]) -> tuple[int, int, list[str]]:
        """How many were tried, how many differ, and a sample spread evenly over those."""
        tried, failed, stride = 0, 0, 1
        sample: list[str] = []
        for batch in _batches(texts):
            tried += len(batch)
            results = map(self._compared, self._a.encode_all(batch), self._b.encode_all(batch))
            for text, (first, second) in zip(batch, results, strict=True):
                if first == second:
                    continue
                if failed % stride == 0:
                    sample.append(text)
                if len(sample) > SHRUNK_PER_SOURCE:
                    sample, stride = sample[::2], stride * 2
                failed += 1
        return tried, failed, sample

    def difference(self, text: str, source: str, original: str) -> Difference:
        a, b = self._a, self._b
        a_ids, b_ids = a.encode(text), b.encode(text)
        first, second = (tokens or [] for tokens in self._compared(a_ids, b_ids))
        unequal = (i for i, (x, y) in enumerate(zip(first, second, strict=False)) if x != y)
        index = next(unequal, min(len(first), len(second)))
        pieces = a.pieces(a_ids), b.pieces(b_ids)
        stage = stage_at_fault(a, b, text)
        return Difference(text, index, stage, *pieces, a_ids, b_ids, source, original)

    def _compared(self, a_ids: list[int] | None, b_ids: list[int] | None) -> tuple[Any, Any]:
        return (a_ids, b_ids) if self._by == "ids" else (self._a.meant(a_ids), self._b.meant(b_ids))


def _around_added_tokens(*sides: Side) -> list[str]:
    """An added token may swallow the spaces beside it, or match only as a whole word."""
    names = dict.fromkeys(token.piece for side in sides for token in side.tokenizer.added_tokens)
    return [f"a{gap}{name}{gap}b" for name in names for gap in ("", " ", "  ")]


def _batches(texts: Iterable[str]) -> Iterator[list[str]]:
    batch, size = [], 0
    for text in texts:
        batch.append(text)
        size += len(text) + 1
        if size > _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    yield batch
