"""Which workspace belongs to which browser tab, and for how long.

Streamlit starts a new session at every reload. The tab then names its workspace by its secret.
"""

import asyncio
import threading
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from explorer import limits
from explorer.support.memory import give_back
from explorer.ui import access
from explorer.ui.session.jobs import runs
from explorer.ui.session.workspace import Workspace

_CHECK_SECONDS = 2


@dataclass
class _Tenancy:
    workspace: Workspace
    sessions: list[str] = field(default_factory=list)
    """Streamlit's, the present one last."""
    seen: float = field(default_factory=time.monotonic)


_lock = threading.Lock()
_tenancies: dict[str, _Tenancy] = {}


def find(secret: str) -> Workspace | None:
    """A duplicated tab has its original's secret, and gets a copy."""
    with _lock:
        if not (tenancy := _tenancies.get(secret)):
            return None
        tenancy.seen = time.monotonic()
        in_use = any(map(_is_connected, tenancy.sessions))
        return tenancy.workspace.copy() if in_use else tenancy.workspace


def claim(workspace: Workspace) -> None:
    """Keep it for as long as this session is connected, and a while longer."""
    with _lock:
        _tenancies.setdefault(workspace.secret, _Tenancy(workspace)).sessions.append(_session())


def tidy(now: float) -> bool:
    """End what closed tabs have left. Gives whether there was any."""
    ended: list[str] = []
    with _lock:
        for secret, tenancy in list(_tenancies.items()):
            if any(map(_is_connected, tenancy.sessions)):
                tenancy.seen = now
            # Ended within the limit, though it is noticed late and work takes a moment to stop.
            absent = now - tenancy.seen + 2 * _CHECK_SECONDS
            staying = tenancy.sessions[-1:] if absent < limits.CLOSED_TAB_SECONDS else []
            ended += [session for session in tenancy.sessions if session not in staying]
            tenancy.sessions = staying
            if staying:
                continue
            if access.is_private() and _rests(tenancy.workspace, absent):
                continue
            tenancy.workspace.clear()
            del _tenancies[secret]
    for session in ended:
        _close(session)
    return bool(ended)


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    """Tidies while the server runs. Streamlit ends old sessions only when new ones come."""

    async def keep_tidy() -> None:
        while True:
            ended = tidy(time.monotonic())
            await asyncio.sleep(_CHECK_SECONDS)
            if ended:
                give_back()

    task = asyncio.create_task(keep_tidy())
    yield
    task.cancel()


def _rests(workspace: Workspace, absent: float) -> bool:
    """On one's own machine, uploads and results wait for the tab, and a training goes on."""
    workspace.cache.clear()
    for run in runs(workspace):
        if run.is_running and not run.job.deliver:
            workspace.held.pop(run.job.key, None)
    return absent < limits.OWN_CLOSED_TAB_SECONDS or any(run.is_running for run in runs(workspace))


def _session() -> str:
    context = get_script_run_ctx()
    return context.session_id if context else ""


def _is_connected(session: str) -> bool:
    return Runtime.instance().is_active_session(session)


def _close(session: str) -> None:
    Runtime.instance().close_session(session)
