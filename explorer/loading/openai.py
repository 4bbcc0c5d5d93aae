"""Putting OpenAI's rank files in tiktoken's cache.

tiktoken would download them itself, but with no time-out and no progress, and while holding a
lock that the look-up of any other encoding waits for.
"""

import contextlib
import hashlib
import os
import tempfile
from pathlib import Path

from explorer.errors import OfflineError
from explorer.support.progress import DownloadProgress

_ADDRESS = "https://openaipublic.blob.core.windows.net/encodings/{}.tiktoken"
_SILENT_SECONDS = 10


def prefetch(name: str, sha256: str, progress: DownloadProgress | None) -> None:
    """Download the file that has this hash, unless it is there or the cache is switched off."""
    usual = os.environ.get("DATA_GYM_CACHE_DIR", Path(tempfile.gettempdir(), "data-gym-cache"))
    folder, address = os.environ.get("TIKTOKEN_CACHE_DIR", usual), _ADDRESS.format(name)
    path = Path(folder, hashlib.sha1(address.encode()).hexdigest())
    if not folder or path.exists():
        return
    data = _download(address, progress)
    if hashlib.sha256(data).hexdigest() != sha256:
        raise OfflineError(f"The download of {name} was cut off or changed on its way. Try again.")
    with contextlib.suppress(OSError):  # tiktoken decides whether it can do without its cache.
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            (partial := Path(scratch, path.name)).write_bytes(data)
            partial.replace(path)


def _download(address: str, progress: DownloadProgress | None) -> bytes:
    import requests  # As tiktoken does, so the same proxy and certificate settings hold.

    data = bytearray()
    with requests.get(address, stream=True, timeout=_SILENT_SECONDS) as response:
        response.raise_for_status()
        size = int(response.headers.get("Content-Length", 0)) or None
        for chunk in response.iter_content(1 << 16):
            data += chunk
            if progress:
                progress(address.rpartition("/")[2], len(data), size)
    return bytes(data)
