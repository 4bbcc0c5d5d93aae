"""`measure`."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

from explorer.corpus.reading.sources import open_corpus
from explorer.corpus.report import Report
from explorer.corpus.settings import Settings
from explorer.corpus.tallying.batches import Numbered, numbered
from explorer.corpus.tallying.replay import Replay
from explorer.corpus.tallying.scanning import Plan, scan
from explorer.corpus.tallying.sharding import scan_shards
from explorer.errors import ExplorerError
from explorer.loading import Specs, load_all
from explorer.support import memory
from explorer.support.progress import Progress, reporting


def measure(
    corpus: Any,
    tokenizers: Specs,
    *,
    unit: str | None = None,
    field: str | Sequence[str] = "text",
    group_by: str | None = None,
    read_as: str | None = None,
    quotes: bool | None = None,
    base: str | None = None,
    parallel: bool | None = None,
    context: int = Settings.context,
    price: float | None = None,
    alpha: float = Settings.alpha,
    exact: bool = False,
    seed: int = 0,
    fast: bool = True,
    executor: Any = None,
    progress: Progress | bool | None = None,
) -> Report:
    """Measure tokenizers on a corpus, in one streaming pass.

    `corpus` is a path, an iterable of texts or records, or a mapping from group to either. The
    first five options are `Reading`'s and the next seven are `Settings`'. With `fast` off, every
    id comes from the tokenizer's own library. `executor` is one from `concurrent.futures`, or a
    Dask `Client`.

    >>> measure(["Hello", "héllo"], "bytes").to_frame()[["documents", "bytes", "tokens"]]
       documents  bytes  tokens
    0          2     11      11
    """
    settings = Settings(base, parallel, context, price, alpha, exact, seed)
    opened = open_corpus(
        corpus,
        unit=unit,
        field=field,
        group_by=group_by,
        read_as=read_as,
        quotes=quotes,
        parallel=parallel,
    )
    loaded = load_all(tokenizers)
    sources = numbered(opened)
    if base is not None and not opened.reading.group_column:
        settings.base_among(list(dict.fromkeys(source.group for source in opened.sources)))
    slow = frozenset(() if fast else (each.name for each in loaded))
    expected = sum(source.expected for source in sources)
    plan = Plan(seed, exact, slow, expected, by_column=bool(opened.reading.group_column))
    distrusted: dict[str, str] = {}
    with ExitStack() as stack:
        show = stack.enter_context(reporting(progress, "Measuring"))
        runs = Replay(stack).runs if fast else Numbered.runs
        done, size = 0, opened.size

        def advance(amount: int) -> None:
            nonlocal done
            show(done := done + amount, size)

        while True:
            if executor is None:
                tallies = scan((run for s in sources for run in runs(s)), loaded, plan, advance)
            else:
                tallies = scan_shards(executor, sources, runs, loaded, plan, advance)
            if not tallies.distrusted:
                break
            distrusted |= tallies.distrusted
            plan, done = replace(plan, slow=plan.slow.union(distrusted)), 0
    memory.give_back()
    tallies.distrusted = distrusted

    if not tallies.text:
        raise ExplorerError("The corpus has no text. Check the files, and the field of a table.")
    if len(tallies.failures) == len(loaded):
        raise ExplorerError(tallies.failures[loaded[0].name])
    return Report.of(tallies, loaded, opened, settings)
