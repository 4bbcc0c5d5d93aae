"""The same pass, shared among an executor's workers."""

from __future__ import annotations

import zlib
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from explorer import limits
from explorer.core.tokenizer import Tokenizer
from explorer.corpus.reading.files import CorpusFile
from explorer.corpus.results import for_each
from explorer.corpus.tallying.batches import Numbered, Run, bundled
from explorer.corpus.tallying.sampled import Passages
from explorer.corpus.tallying.scanning import Plan, scan
from explorer.corpus.tallying.tallies import Tallies
from explorer.errors import ExplorerError, explained
from explorer.loading import load
from explorer.loading.files import File

_SHARD_BYTES = 256 * limits.MB
_SHARDS_WANTED = 16
_CARRIED_CHARACTERS = 16 * limits.MB
_SHARDS_AT_ONCE = 256
_CARRYING_AT_ONCE = 16

T = TypeVar("T")
Runs = Callable[[Numbered], Iterable[Run]]


@dataclass(frozen=True)
class _Shard:
    """Files for a worker to open, or documents that travel to it."""

    files: list[Numbered] = field(default_factory=list)
    carried: list[Run] = field(default_factory=list)

    @property
    def size(self) -> int:
        return sum(file.expected for file in self.files) + sum(run.progress for run in self.carried)


@dataclass(frozen=True)
class Packed:
    """A tokenizer as its files, so that a worker needs neither the Hub nor the caller's disk."""

    name: str
    files: dict[str, bytes]

    @classmethod
    def of(cls, tokenizer: Tokenizer) -> Packed:
        files = {name: zlib.compress(data, 1) for name, data in tokenizer.files().items()}
        return cls(tokenizer.name, files)

    def unpacked(self) -> Tokenizer:
        files = [File(name, zlib.decompress(data)) for name, data in self.files.items()]
        return load(files).renamed(self.name)


def scan_shards(
    executor: Any,
    sources: Sequence[Numbered],
    runs: Runs,
    tokenizers: Sequence[Tokenizer],
    plan: Plan,
    advance: Callable[[int], None],
) -> Tallies:
    packed, total = list(map(Packed.of, tokenizers)), Tallies()
    tasks = ((shard, packed, plan) for shard in _shards(sources, runs))
    at_once = _SHARDS_AT_ONCE if all(map(_is_on_disk, sources)) else _CARRYING_AT_ONCE
    with closing(in_order(executor, _scan_shard, tasks, at_once)) as results:
        for tallies, size in results:
            if plan.by_column:
                tallies.follow(total)
            total.add(tallies)
            advance(size)
    passages = Passages(total.text)

    def sample(tokenizer: Tokenizer) -> None:
        ids = tokenizer.encode_rows(passages.texts)
        total.note_sampled(tokenizer.name, passages.tally(tokenizer, ids))

    if not (plan.exact or total.distrusted):
        for_each(tokenizers, sample, total.failures)
    return total


def in_order(
    executor: Any, function: Callable[..., T], tasks: Iterable[tuple], at_once: int
) -> Generator[T, None, None]:
    """`function(*task)` for each task, on the executor. Closing this cancels what is waiting."""
    if hasattr(executor, "get_executor"):  # A Dask client.
        executor = executor.get_executor(pure=False)
    if not hasattr(executor, "submit"):
        raise ExplorerError("The executor must be from concurrent.futures, or a Dask Client.")
    waiting: deque[Future[T]] = deque()

    def oldest() -> T:
        with explained("A worker failed", "Check that each has this package and sees the files."):
            return waiting.popleft().result()

    try:
        for task in tasks:
            waiting.append(executor.submit(function, *task))
            if len(waiting) >= at_once:
                yield oldest()
        while waiting:
            yield oldest()
    finally:
        for future in waiting:
            future.cancel()


def _scan_shard(shard: _Shard, packed: list[Packed], plan: Plan) -> tuple[Tallies, int]:
    runs = shard.carried or (run for file in shard.files for run in file.runs())
    plan = replace(plan, expected=shard.size, is_whole=False)
    return scan(runs, [each.unpacked() for each in packed], plan), shard.size


def _shards(sources: Sequence[Numbered], runs: Runs) -> Iterator[_Shard]:
    """In the corpus's order, so that groups come out in the same order as in one process."""
    wanted = min(_SHARD_BYTES, sum(source.expected for source in sources) // _SHARDS_WANTED)
    files: list[Numbered] = []
    size = 0
    for source in sources:
        on_disk = _is_on_disk(source)
        if on_disk:
            files.append(source)
            size += source.expected
        if files and (size >= wanted or not on_disk):
            yield _Shard(files)
            files, size = [], 0
        if not on_disk:
            yield from (_Shard(carried=held) for held in bundled(runs(source), _CARRIED_CHARACTERS))
    if files:
        yield _Shard(files)


def _is_on_disk(source: Numbered) -> bool:
    content = source.source.content
    return isinstance(content, CorpusFile) and not content.is_upload


@contextmanager
def dask_client(address: str) -> Iterator[Any]:
    """A connection to a Dask scheduler."""
    try:
        from distributed import Client
    except ImportError as error:
        raise ExplorerError("A scheduler needs Dask. Run pip install distributed.") from error
    with explained(f"Could not reach a Dask scheduler at {address}", "Check the address."):
        client = Client(address, timeout=10, set_as_default=False)
    with client:
        yield client
