"""The text in a live token view's box, and the answers to its edits."""

import secrets
import threading
import zlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from explorer.analysis.comparison import Comparison, check_length
from explorer.core.tokenizer import Tokenizer
from explorer.support.text import clean
from explorer.views.tokens.view import panels_of, payload


class Store(NamedTuple):
    """Where the text is kept, if others can set it too."""

    read: Callable[[], str]
    write: Callable[[str], None]


class Draft:
    """Edits and the page's own changes come on different threads, and can overtake each other.

    Every change raises `stamp`, so the view can drop an answer that is older than what it shows.
    `revision` rises only when Python sets the text or the settings, which the view then takes over.
    """

    def __init__(self, text: str, *, selectable: bool = False, store: Store | None = None) -> None:
        self.text, self.key = text, secrets.token_urlsafe()
        self._selectable, self._store = selectable, store
        self._lock = threading.RLock()
        self._stamp = self._revision = 0
        self._setup: tuple[tuple[Tokenizer, ...], dict[str, Any]] = ((), {})
        self._settings: dict[str, Any] = {}
        self._comparison: Comparison | None = None
        self._whole: bytes | None = None

    def use(self, tokenizers: Sequence[Tokenizer], options: Mapping[str, Any]) -> None:
        with self._lock:
            if self._setup != (setup := (tuple(tokenizers), dict(options))):
                self._setup = setup
                self._change(self.text)

    def show(self, settings: dict[str, Any], *, is_shown: bool = False) -> None:
        """Set the view's own switches. With `is_shown`, they have come from the view."""
        with self._lock:
            if settings != self._settings:
                self._settings, self._whole = settings, None
                if not is_shown:
                    self._stamp += 1
                    self._revision += 1

    def comparison(self) -> Comparison:
        with self._lock:
            if self._comparison is None:
                self._comparison = Comparison(self.text, self._setup[0], **self._setup[1])
            return self._comparison

    def answer(self, request: Mapping[str, Any]) -> bytes:
        """The view's data: after an edit, what is near its `caret`; for an empty request, all."""
        with self._lock:
            if self._store and (stored := self._store.read()) != self.text:
                self._change(stored)
                self._revision += 1
            if request.get("revision") != self._revision:
                self._whole = self._whole or self._payload(None)
                return self._whole
            self._change(request["text"])
            if self._store:
                self._store.write(self.text)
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
            "checksum": zlib.crc32(compared.text.encode()),
            "settings": self._settings,
        }
        return payload(
            compared.text, panels_of(compared), near=near, selectable=self._selectable, **state
        )
