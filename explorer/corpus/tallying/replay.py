"""Reading a corpus a second time, should a fast engine have to be given up."""

import pickle
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from typing import IO

from explorer.corpus.tallying.batches import Numbered, Run
from explorer.errors import explained


class Replay:
    """A generator can be read only once, so its documents wait on disk in case of a second pass."""

    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack
        self._begun: dict[int, tuple[IO[bytes], Iterator[Run]]] = {}

    def runs(self, source: Numbered) -> Iterator[Run]:
        if not isinstance(source.source.content, Iterator):
            yield from source.runs()
            return
        if id(source) not in self._begun:
            file = self._stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            self._begun[id(source)] = file, source.runs()
        kept, rest = self._begun[id(source)]
        kept.seek(0)
        with suppress(EOFError):
            while True:
                yield pickle.load(kept)
        for run in rest:
            with explained("Could not keep a copy of the texts", "Pass fast=False to need none."):
                pickle.dump(run, kept)
            yield run
