"""The route that answers keystrokes. A Streamlit rerun would take longer than the tokenizing."""

import json
from weakref import WeakValueDictionary

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from explorer import limits
from explorer.errors import ExplorerError, explained
from explorer.views.tokens.draft import Draft

_MOST_BYTES = 7 * limits.VIEW_CHARACTERS  # JSON spends at most six on a character.
_drafts: WeakValueDictionary[str, Draft] = WeakValueDictionary()


def listen(draft: Draft) -> Draft:
    """Answer for this draft while its tab lives. Only that tab knows its key."""
    _drafts[draft.key] = draft
    return draft


async def _answer(request: Request) -> Response:
    if not (draft := _drafts.get(request.headers.get("x-draft", ""))):
        return Response("The server has started anew; reconnecting.", 404)
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            limits.check(len(body), _MOST_BYTES, "The edit", "bytes or more", "Shorten the text.")
        with explained("Could not read the edit", "Reload the page."):
            data = await run_in_threadpool(draft.answer, json.loads(body))
    except ExplorerError as error:
        return Response(str(error), 400, media_type="text/plain")
    return Response(data, media_type="application/octet-stream")


# The view asks beside its own page, which a proxy may serve under any path.
ROUTE = Route("/{base:path}tokens", _answer, methods=["POST"])
