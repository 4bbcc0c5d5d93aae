"""Looking for texts on which two tokenizers differ."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from explorer.analysis import probes
from explorer.analysis.diffing.blame import stage_at_fault
from explorer.analysis.diffing.declared import changed_parts
from explorer.analysis.diffing.exposing import exposing_texts
from explorer.analysis.diffing.pair import Outcome, Pair
from explorer.analysis.diffing.result import By, Diff, Difference
from explorer.corpus import documents
from explorer.errors import ExplorerError
from explorer.loading import Spec, load_all
from explorer.support.progress import Progress, reporting
from explorer.support.text import clean

YOURS, BUILT = "your texts", "built from the changes"
SHRUNK_PER_SOURCE = 100
MOST_BUILT = 400_000
ENOUGH_BUILT = 10_000
"""Once some text has shown a difference, more would only add examples."""
_BATCH_CHARACTERS = 100_000


def diff(
    a: Spec,
    b: Spec,
    texts: Any = None,
    *,
    by: By = "ids",
    only_texts: bool = False,
    progress: Progress | bool | None = None,
) -> Diff:
    """Compare two tokenizers' files, and what they make of `texts`, of built-in probes, of every
    token's own text, and of texts that are built to expose each change in the files.

    `texts` is one text, or a corpus as `measure` takes it. `by="pieces"` compares what the tokens
    stand for, and so ignores renumbering. With `only_texts`, nothing but `texts` is tried or
    judged. `progress` hears how many were tried.

    >>> diff("bytes", "bytes").identical
    True
    """
    if by not in ("ids", "pieces"):
        raise ExplorerError(f"by is {by!r}. Give 'ids' or 'pieces'.")
    given = _given(texts)
    first, second = load_all([a, b])
    pair = Pair(first, second, by)
    with reporting(progress, "Comparing", " texts") as report:
        search = _Search(pair, report)
        search.run(YOURS, given)
        if not only_texts:
            added = probes.around_added_tokens([*first.added_tokens, *second.added_tokens])
            search.run("built-in probes", probes.built_in() + added)
            search.run("tokens' own texts", _own_texts(pair), decode_together=True)
            search.run(BUILT, _while_useful(exposing_texts(pair), search))
    if not search.tried:
        raise ExplorerError("There are no texts of yours to judge on. Give at least one.")
    parts = changed_parts(pair)
    decisive = [part.name for part in parts if part.weight == "decisive" and not only_texts]
    return Diff(
        first.name,
        second.name,
        by,
        [change for part in parts for change in part.changes],
        list(search.differences.values()),
        dict(search.tried),
        {source: search.differing[source] for source in search.tried},
        search.outcomes["other decoding"],
        decisive,
        [part.name for part in parts if part.weight != "listed" and part.name not in decisive],
    )


def _given(texts: Any) -> Iterable[str]:
    """An iterator's texts are taken as they are: the app's visitors must not learn what files exist."""
    if texts is None or isinstance(texts, Iterator):
        return map(clean, texts or ())
    return documents([texts] if isinstance(texts, str) else texts)


class _Search:
    def __init__(self, pair: Pair, progress: Progress) -> None:
        self._pair, self._progress = pair, progress
        self.tried: Counter[str] = Counter()
        self.differing: Counter[str] = Counter()
        self.outcomes: Counter[Outcome] = Counter()
        self.differences: dict[str, Difference] = {}

    def run(self, source: str, texts: Iterable[str], decode_together: bool = False) -> None:
        samples = {"other tokens": _EvenSample(), "other decoding": _EvenSample()}
        for batch in _batches(texts):
            outcomes = self._pair.outcomes(batch, decode_together)
            for text, outcome in zip(batch, outcomes, strict=True):
                if outcome != "same":
                    samples[outcome].offer(text)
            self.outcomes.update(outcomes)
            self.tried[source] += len(batch)
            self.differing[source] += len(batch) - outcomes.count("same")
            self._progress(self.tried.total(), None)
        for kind, sample in samples.items():
            for text in sample.texts:
                self._explain(text, kind, source)

    def _explain(self, original: str, outcome: str, source: str) -> None:
        pair, a, b = self._pair, self._pair.a, self._pair.b
        text = probes.shrink(original, lambda shorter: pair.outcome(shorter) == outcome)
        if text in self.differences:
            return
        a_ids, b_ids = a.encode(text), b.encode(text)
        first, second = (tokens or [] for tokens in pair.compared(a_ids, b_ids))
        unequal = (i for i, (x, y) in enumerate(zip(first, second, strict=False)) if x != y)
        self.differences[text] = Difference(
            text,
            next(unequal, min(len(first), len(second))),
            stage_at_fault(pair, text),
            *(a.pieces(a_ids), b.pieces(b_ids)),
            *(a_ids, b_ids),
            source,
            *(a.decode(a_ids), b.decode(b_ids)),
            original,
        )


class _EvenSample:
    """At most `SHRUNK_PER_SOURCE` texts, spread evenly over however many are offered."""

    def __init__(self) -> None:
        self.texts: list[str] = []
        self._offered, self._stride = 0, 1

    def offer(self, text: str) -> None:
        if self._offered % self._stride == 0:
            self.texts.append(text)
        if len(self.texts) > SHRUNK_PER_SOURCE:
            self.texts, self._stride = self.texts[::2], self._stride * 2
        self._offered += 1


def _own_texts(pair: Pair) -> Iterable[str]:
    entries = dict.fromkeys(pair.a.tokenizer.vocabulary.bytes + pair.b.tokenizer.vocabulary.bytes)
    return dict.fromkeys(text for text in map(probes.own_text, entries) if text)


def _while_useful(texts: Iterator[str], search: _Search) -> Iterator[str]:
    seen: set[str] = set()
    for text in islice(texts, MOST_BUILT):
        if text not in seen:
            seen.add(text)
            yield text
            if len(seen) % ENOUGH_BUILT == 0 and search.differing.total():
                return


def _batches(texts: Iterable[str]) -> Iterator[list[str]]:
    batch, size = [], 0
    for text in texts:
        batch.append(text)
        size += len(text) + 1
        if size > _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
