"""The tokenizer of a `.nemo` on the Hub, read by range requests so that no weights come down."""

import hashlib
import io
import tempfile
from pathlib import Path
from typing import Any

import huggingface_hub
from huggingface_hub import constants
from huggingface_hub.utils import build_hf_headers, hf_raise_for_status

from explorer.errors import ExplorerError
from explorer.loading import archive

_BLOCK = 1 << 16
_BY_HAND = "Download the file, and give its path."


def fetch(repo_id: str, name: str, commit: str, size: int) -> Path:
    """A copy on disk that holds the configuration and the tokenizer files alone."""
    url = huggingface_hub.hf_hub_url(repo_id, name, revision=commit)
    folder = hashlib.sha256(url.encode()).hexdigest()
    path = Path(constants.HF_ASSETS_CACHE, "tokenizer-explorer", folder, Path(name).name)
    if path.is_file():
        return path
    ranges = _Ranges(url, name, size)
    stream = io.BufferedReader(ranges, _BLOCK)
    if stream.peek().startswith(b"\x1f\x8b"):
        raise ExplorerError(f"{name} is gzipped, so its weights cannot be skipped. {_BY_HAND}")
    try:
        data = archive.packed(archive.members(stream, name, "r:"))
    except ExplorerError as error:
        raise ranges.failure or error from None  # A network failure is not a damaged archive.
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as partial:
        partial.write(data)
    return Path(partial.name).replace(path)


class _Ranges(io.RawIOBase):
    def __init__(self, url: str, name: str, size: int) -> None:
        self._url, self._name, self._size, self._place = url, name, size, 0
        self.failure: Exception | None = None

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._place = (0, self._place, self._size)[whence] + offset
        return self._place

    def readinto(self, buffer: Any) -> int:
        end = min(self._place + len(buffer), self._size)
        try:
            data = self._get(self._place, end) if end > self._place else b""
        except Exception as error:
            self.failure = error
            raise
        buffer[: len(data)] = data
        self._place += len(data)
        return len(data)

    def _get(self, start: int, end: int) -> bytes:
        headers = build_hf_headers() | {"Range": f"bytes={start}-{end - 1}"}
        with huggingface_hub.get_session().stream(
            "GET", self._url, headers=headers, follow_redirects=True, timeout=30
        ) as response:
            hf_raise_for_status(response)
            if response.status_code != 206:
                raise ExplorerError(
                    f"The server sends {self._name} only whole, weights included. {_BY_HAND}"
                )
            return response.read()
