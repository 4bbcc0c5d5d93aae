"""What the first visitor would wait for, begun when the server starts."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from importlib import import_module

from explorer.loading import catalogue, load
from explorer.loading.sources import hub
from explorer.loading.sources.repo import parse_repo
from explorer.ui.session import lifetime
from explorer.ui.session.jobs import in_background


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    """A failure here is dropped: the visitor's own attempt meets it again, and shows it."""
    for name in catalogue.DEFAULTS:
        if (repo := parse_repo(name)) and hub.is_cached(repo):  # A download waits to be asked for.
            in_background(partial(_prepare, name))
    in_background(_import_libraries)
    async with lifetime.lifespan(app):
        yield


def _prepare(name: str) -> None:
    load(name).tokenize("Hello").to_html()


def _import_libraries() -> None:
    for library in ("pandas", "altair"):
        import_module(library)
