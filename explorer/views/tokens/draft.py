"""The text in a live token view's box, and the answers to its edits."""

import secrets
import threading
from collections.abc import Mapping, Sequence
from typing import Any

from explorer.analysis.comparison import Comparison, check_length
from explorer.core.tokenizer import Tokenizer
from explorer.support.text import clean
from explorer.views.tokens.view import panels_of, payload


class Draft:
    """Edits and the page's own changes come on different threads, and can overtake each other.

    Every change raises `stamp`, so the view can drop an answer that is older than what it shows.
    `revision` rises only when Python sets the text, which the box must then take over.
    """

    def __init__(self, text: str, *, selectable: bool = False) -> None:
        self.text, self.key = text, secrets.token_urlsafe()
        self._selectable = selectable
        self._lock = threading.RLock()
        self._stamp = self._revision = 0
        self._setup: tuple[tuple[Tokenizer, ...], dict[str, Any]] = ((), {})
        self._comparison: Comparison | None = None
        self._whole: bytes | None = None

    def use(self, tokenizers: Sequence[Tokenizer], options: Mapping[str, Any]) -> None:
        with self._lock:
            if self._setup != (setup := (tuple(tokenizers), dict(options))):
                self._setup = setup
                self._change(self.text)

    def replace(self, text: str) -> None:
        with self._lock:
            self._change(text)
            self._revision += 1

    def comparison(self) -> Comparison:
        with self._lock:
            if self._comparison is None:
                self._comparison = Comparison(self.text, self._setup[0], **self._setup[1])
            return self._comparison

    def answer(self, request: Mapping[str, Any]) -> bytes:
        """The view's data: after an edit, what is near its `caret`; for an empty request, all."""
        with self._lock:
            if request.get("revision") != self._revision:
                self._whole = self._whole or self._payload(None)
                return self._whole
            self._change(request["text"])
            return self._payload(request["caret"])

    def _change(self, text: str) -> None:
        check_length(len(clean(text)))
        self.text, self._comparison, self._whole = text, None, None
        self._stamp += 1

    def _payload(self, near: int | None) -> bytes:
        compared = self.comparison()
        state: dict[str, Any] = {
            "draft": self.key,
            "stamp": self._stamp,
            "revision": self._revision,
        }
        return payload(
            compared.text, panels_of(compared), near=near, selectable=self._selectable, **state
        )
