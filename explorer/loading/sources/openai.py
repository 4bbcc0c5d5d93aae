"""OpenAI's encodings by name.

tiktoken would download their rank files itself, but with no time-out and no progress, and while holding a
lock that the look-up of any other encoding waits for.
"""

import contextlib
import hashlib
import os
import tempfile
from dataclasses import replace
from pathlib import Path

from explorer.core.tokenizer import Tokenizer
from explorer.errors import OfflineError, explained
from explorer.loading.formats.ranks.makers import BY_HASH
from explorer.loading.options import Options
from explorer.support.progress import DownloadProgress

_ADDRESS = "https://openaipublic.blob.core.windows.net/encodings/{}.tiktoken"
_SILENT_SECONDS = 10


def encoding_name(name: str) -> str | None:
    """The encoding with this name, or the one that the model with this name uses."""
    import tiktoken

    if (name := name.lower()) not in tiktoken.list_encoding_names():
        try:
            name = tiktoken.encoding_name_for_model(name)
        except KeyError:
            return None
    return "r50k_base" if name == "gpt2" else name


def read_named(options: Options, name: str, progress: DownloadProgress | None) -> Tokenizer:
    import tiktoken

    from explorer.backends.tiktoken import TiktokenTokenizer

    base = name.partition("_")[0] + "_base"  # p50k_edit and o200k_harmony share their bases' ranks.
    sha256 = next((sha256 for sha256, maker in BY_HASH.items() if maker.name == base), "")
    with explained(f"Could not download {name}", "Try again."):
        try:
            if sha256:
                prefetch(base, sha256, progress)
            encoding = tiktoken.get_encoding(name)
        except OSError as error:  # Every error of `requests` is one.
            raise OfflineError(
                f"Could not download {name} from OpenAI ({type(error).__name__}). Connect to the "
                "network, or set TIKTOKEN_CACHE_DIR to a folder that holds a copy."
            ) from error
    return TiktokenTokenizer(replace(options.origin(), sha256=sha256), encoding)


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
