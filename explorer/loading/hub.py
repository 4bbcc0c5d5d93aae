"""Tokenizer files from the Hugging Face Hub.

What a repo resolved to is remembered for a day. Within it, loading needs neither the network nor
the download client, whose import alone takes longer than reading most tokenizers.
"""

import contextlib
import hashlib
import json
import re
import time
from pathlib import Path
from typing import NamedTuple

from huggingface_hub import constants

from explorer.errors import OfflineError
from explorer.support.progress import DownloadProgress

_FRESH_SECONDS = 24 * 3600
_ID = re.compile(r"(\w[\w.-]*/\w[\w.-]*)((?:/\w[\w.-]*)*)(?:@(\w[\w./-]*))?", re.ASCII)
_ADDRESS = re.compile(
    r"https?://(?:www\.)?(?:huggingface\.co|hf\.co)/([^/]+/[^/?#]+)(?:/tree/([^/?#]+))?/?"
)


class Repo(NamedTuple):
    id: str
    folder: str = ""
    revision: str = "main"


class Snapshot(NamedTuple):
    commit: str
    paths: list[str]


def parse(spec: str) -> Repo | None:
    """Read `owner/name`, with `/folder` and `@revision` if given, or a repo's web address."""
    if address := _ADDRESS.fullmatch(spec):
        spec = "@".join(filter(None, address.groups()))
    match = _ID.fullmatch(spec)
    if not match or ".." in spec:
        return None
    return Repo(match[1], match[2].strip("/"), match[3] or "main")


def fetch(
    repo: Repo, *, everything: bool = False, progress: DownloadProgress | None = None
) -> Snapshot:
    """The repo's tokenizer files on disk. With no network, the last copy serves."""
    known, fresh = _recall(repo, everything)
    if known and (fresh or known.commit == repo.revision):
        return known
    from explorer.loading import download

    try:
        # With a copy at hand, a silent network is not worth waiting for.
        snapshot = download.from_hub(repo, everything, progress, hurried=known is not None)
    except OfflineError:
        if last := known or download.from_cache(repo, everything):
            return last
        raise
    with contextlib.suppress(OSError):  # A read-only cache only costs time.
        record = _record(repo, everything)
        record.parent.mkdir(parents=True, exist_ok=True)
        record.write_text(json.dumps(snapshot))
    return snapshot


def is_cached(repo: Repo) -> bool:
    return _recall(repo, everything=False)[0] is not None


def _recall(repo: Repo, everything: bool) -> tuple[Snapshot | None, bool]:
    record = _record(repo, everything)
    try:
        snapshot = Snapshot(*json.loads(record.read_text()))
        fresh = time.time() - record.stat().st_mtime < _FRESH_SECONDS
    except (OSError, ValueError, TypeError):
        return None, False
    return snapshot if all(Path(path).is_file() for path in snapshot.paths) else None, fresh


def _record(repo: Repo, everything: bool) -> Path:
    key = repr((constants.HF_HUB_CACHE, repo, everything)).encode()
    return Path(constants.HF_ASSETS_CACHE, "tokenizer-explorer", hashlib.sha256(key).hexdigest())
