"""A corpus on its way to a trainer, which runs in a process of its own."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from explorer import limits
from explorer.errors import ExplorerError
from explorer.support.progress import Progress
from explorer.support.worker import Worker, fed

Files = dict[str, bytes]
T = TypeVar("T")

_BATCH_CHARACTERS = 500_000
_LONGEST_RUN = 2048


class Feeder:
    """Runs trainers on texts, and counts what they were given."""

    def __init__(self, size: int | None, progress: Progress, by_line: bool) -> None:
        self.documents = self.bytes = 0
        self._size, self._progress, self._by_line = size, progress, by_line

    def run(
        self,
        trainer: Callable[..., T],
        texts: Iterable[str],
        *arguments: Any,
        what: str = "The corpus",
        prepare: Callable[[list[str]], Any] | None = None,
    ) -> T:
        """`prepare` turns each batch into what the trainer is fed."""
        remedy = "Try a smaller corpus or vocabulary, or other options."
        with Worker("Training", remedy, limits.TRAINING_MEMORY_BYTES) as worker:
            batches = self.batches(texts, what)
            # One long text crosses the pipe sooner than its lines do.
            feed = map(prepare or ("\n".join if self._by_line else list), batches)
            return worker.call(
                trainer, *arguments, feed=feed, tick=self._tick, seconds=limits.TRAINING_SECONDS
            )

    def _tick(self, _: object = None) -> None:
        self._progress(self.bytes, self._size and max(self._size, self.bytes))

    def batches(
        self, texts: Iterable[str], what: str = "The corpus", *, whole: bool = False
    ) -> Iterator[list[str]]:
        """Unless texts are wanted `whole`, blank ones are left out and long runs are cut."""
        batch: list[str] = []
        held, before = 0, self.documents
        for text in texts:
            if not text or text.isspace():
                batch += [text] if whole and text else []
                continue
            self.documents += 1
            self.bytes += len(text.encode())
            batch += _without_long_runs(text) if len(text) > _LONGEST_RUN and not whole else [text]
            held += len(text)
            if held >= _BATCH_CHARACTERS:
                self._tick()
                yield batch
                batch, held = [], 0
        if self.documents == before:
            raise ExplorerError(f"{what} has no text to train on. Check its files and its field.")
        yield batch


def fed_lines(blank: str = "") -> Iterator[list[str]]:
    """In the worker: the batches of a kind that learns `by_line`.

    The character `blank` becomes a space.
    """
    for batch in fed():
        text = batch.replace("\r", "\n")
        yield list(filter(None, (text.replace(blank, " ") if blank else text).split("\n")))


def _without_long_runs(text: str) -> list[str]:
    """Cut runs that have no space, as the time to train on a word grows with its square."""
    cuts = [
        end
        for end in range(_LONGEST_RUN, len(text), _LONGEST_RUN)
        if all(text.find(blank, end - _LONGEST_RUN, end) < 0 for blank in " \n")
    ]
    return [text[start:end] for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True)]
