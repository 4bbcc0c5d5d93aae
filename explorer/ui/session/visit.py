"""The start and the end of every run of a page."""

from contextlib import suppress

from explorer.ui.session import browser, jobs, lifetime, workspace
from explorer.ui.session.snapshot import Snapshot, open_link
from explorer.ui.session.workspace import Workspace


def begin(page: str) -> bool:
    """Find the tab's workspace. False while the browser has yet to say which it is."""
    if not workspace.is_attached():
        if not (answer := browser.ask()):
            return False
        stored = answer["stored"] if isinstance(answer["stored"], dict) else {}
        found = lifetime.find(str(stored.get("secret")))
        workspace.attach(found or Workspace())
        lifetime.claim(workspace.current())
        if not found:
            with suppress(KeyError, TypeError, ValueError):  # None, or another version's.
                Snapshot(**stored["snapshot"]).restore()
        open_link(answer["query"], page)
    jobs.deliver_finished()
    return True


def end() -> None:
    browser.store({"secret": workspace.current().secret, "snapshot": vars(Snapshot.take())})


def start_afresh() -> None:
    own = workspace.current()
    own.clear()
    workspace.attach(own)
