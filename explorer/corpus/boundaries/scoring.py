"""`score_boundaries`."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np

from explorer.core.tokenizer import Tokenizer
from explorer.corpus.boundaries.code import Code
from explorer.corpus.boundaries.cuts import find_cuts
from explorer.corpus.boundaries.digits import Numbers, tally_numbers
from explorer.corpus.boundaries.morphemes import Morphemes
from explorer.corpus.boundaries.scores import BoundaryScores
from explorer.corpus.boundaries.tallies import CutTally, Marked
from explorer.corpus.boundaries.words import Words, marked_words
from explorer.corpus.measures import folds_lines
from explorer.corpus.notes import on_left_out
from explorer.corpus.results import for_each
from explorer.corpus.settings import Settings
from explorer.corpus.tallying.tallies import check_group_count
from explorer.errors import ExplorerError
from explorer.loading import Specs, load_all
from explorer.support.progress import Progress, reporting
from explorer.support.wording import listed

AGAINST = {"morphemes": "words whose morphemes join to them", "code": "code", "digits": "numbers"}
"""With what a source must hold."""


def score_boundaries(
    source: Any,
    tokenizers: Specs,
    against: str = "morphemes",
    leading_space: bool = True,
    *,
    language: str | None = None,
    exact: bool = False,
    seed: int = 0,
    progress: Progress | bool | None = None,
    **reading: Any,
) -> BoundaryScores:
    """Score where tokenizers cut against true boundaries, by recall and precision.

    For `morphemes`, the source is MorphScore's files, a table with the columns `word` and
    `morphemes`, or a mapping from word to morphemes. For `code` and `digits` it is a corpus, and
    for `digits` also whole numbers. A word or a number is encoded after a space, as in running
    text, unless `leading_space` is off. `language` and `exact` are for code.

    >>> scores = score_boundaries({"cats": ["cat", "s"]}, "bytes")
    >>> scores.to_frame()[["words", "recall", "precision"]]
       words  recall  precision
    0      1     1.0   0.333333
    """
    if not isinstance(against, str) or against not in AGAINST:
        raise ExplorerError(f"There is no {against!r} to score against. Use: {', '.join(AGAINST)}.")
    Settings(seed=seed)
    found: Morphemes | Numbers | Code
    batches: Iterable[Marked]
    if against == "code":
        batches = found = Code(source, language, exact, seed, **reading)
        settings: dict[str, Any] = {"language": language, "exact": exact}
    else:
        found = Numbers(source, **reading) if against == "digits" else Morphemes(source, **reading)
        tally = tally_numbers if against == "digits" else Words.tally
        batches = marked_words(found, leading_space, tally)
        settings = {"leading_space": leading_space}

    loaded = load_all(tokenizers)
    tallies: dict[str, dict[str, CutTally]] = {each.name: {} for each in loaded}
    failures: dict[str, str] = {}

    def count(batch: Marked, tokenizer: Tokenizer) -> None:
        own = tallies[tokenizer.name]
        counted = batch.tally(find_cuts(tokenizer, batch.joined, are_words=batch.are_words))
        own[batch.group] = own.get(batch.group, CutTally()) + counted

    done = 0
    with reporting(progress, "Scoring") as show:
        for batch in batches:
            for_each(loaded, partial(count, batch), failures)
            check_group_count(max(map(len, tallies.values())))
            show(done := done + len(batch.joined.text), None)
    if not done:
        raise ExplorerError(" ".join([f"The source has no {AGAINST[against]}.", *found.notes]))

    notes = [*found.notes, *on_left_out(found.corpus.left_out)]
    if against == "code":
        notes += _without_folded_indents(loaded, tallies)
    else:
        notes.append(f"Each word is encoded {'after a' if leading_space else 'with no'} space.")
    settings = {"against": against, **settings, "seed": seed}
    return BoundaryScores(loaded, failures, notes, tallies, settings)


def _without_folded_indents(
    tokenizers: list[Tokenizer], tallies: dict[str, dict[str, CutTally]]
) -> list[str]:
    """An indent that is thrown away costs nothing, and must not look like the cheapest."""
    folding = [each.name for each in tokenizers if folds_lines(each)]
    for tally in (tally for name in folding for tally in tallies[name].values()):
        tally.sums["indents"] = np.zeros_like(tally.sums["indents"])
    return (
        [f"Indents are not kept, so they have no figure, in {listed(folding)}."] if folding else []
    )
