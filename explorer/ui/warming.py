"""What the first visitor would wait for, begun when the server starts."""

import math
import sys
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from importlib import import_module

from explorer.analysis.vocabulary_table import table_of
from explorer.errors import ExplorerError
from explorer.loading import catalogue, load
from explorer.loading.sources import hub
from explorer.loading.sources.repo import parse_repo
from explorer.ui import details
from explorer.ui.session import lifetime
from explorer.ui.session.jobs import in_background

_DRAWING_SECONDS = 0.7
"""After a run, the browser has yet to fetch the scripts that draw it."""
_quiet_from = math.inf


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    # Jupyter installs this optional checker of addresses, which no chart has. Altair would import
    # it through jsonschema, and it takes two seconds to build its grammar.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    in_background(_warm)
    async with lifetime.lifespan(app):
        yield


@contextmanager
def held_back() -> Iterator[None]:
    """Around a page's run. What only other pages need waits for a lull after the first."""
    global _quiet_from
    _quiet_from = math.inf
    try:
        yield
    finally:
        _quiet_from = time.monotonic() + _DRAWING_SECONDS


def _await_lull() -> None:
    while time.monotonic() < _quiet_from:
        time.sleep(0.1)


def _warm() -> None:
    """One thing at a time, the most urgent first: all of it holds Python's lock."""
    loaded = []
    for name in catalogue.DEFAULTS:
        if (repo := parse_repo(name)) and hub.is_cached(repo):  # A download waits to be asked for.
            with suppress(ExplorerError):  # The visitor's own attempt meets it again, and shows it.
                (tokenizer := load(name)).tokenize("Hello").to_html()
                details.one_line(tokenizer)
                loaded.append(tokenizer)
    import_module("explorer.ui.compare.details")
    _await_lull()
    import_module("altair")
    for tokenizer in loaded:
        _await_lull()
        table_of(tokenizer)
