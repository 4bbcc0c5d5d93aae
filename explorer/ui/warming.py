"""What the first visitor would wait for, begun when the server starts."""

import sys
import threading
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib import import_module

from explorer.analysis.vocabulary_table import table_of
from explorer.errors import ExplorerError
from explorer.loading import catalogue, load
from explorer.loading.sources import hub
from explorer.loading.sources.repo import parse_repo
from explorer.ui import details
from explorer.ui.session import lifetime
from explorer.ui.session.jobs import in_background

PAGE_SENT = threading.Event()
_DRAWING_SECONDS = 0.7


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    # Jupyter installs this optional checker of addresses, which no chart has. Altair would import
    # it through jsonschema, and it takes two seconds to build its grammar.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    in_background(_warm)
    async with lifetime.lifespan(app):
        yield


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
    PAGE_SENT.wait()
    time.sleep(_DRAWING_SECONDS)  # The browser has yet to fetch the scripts that draw it.
    import_module("altair")
    for tokenizer in loaded:
        table_of(tokenizer)
