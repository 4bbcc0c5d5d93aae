"""Tokenizer files from the Hugging Face Hub.

A repo's files are kept as one zip, so a copy is whole or absent. For a day, loading needs neither
the network nor the Hub's client, whose import alone takes longer than reading most tokenizers.
"""

import contextlib
import hashlib
import tempfile
import time
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from huggingface_hub import constants

from explorer.errors import ExplorerError, OfflineError, TokenError, explained
from explorer.loading import gathering
from explorer.loading.files import File
from explorer.loading.sources.repo import Repo
from explorer.support.progress import DownloadProgress

_FRESH_SECONDS = 24 * 3600


class Snapshot(NamedTuple):
    commit: str
    files: Callable[[], list[File]]


def fetch(
    repo: Repo, *, everything: bool = False, progress: DownloadProgress | None = None
) -> Snapshot:
    """The repo's tokenizer files. When the Hub cannot be asked, the last copy serves."""
    path = _copy_path(repo, everything)
    kept, is_fresh = _recall(path)
    if kept and (is_fresh or kept.commit == repo.revision):
        return kept
    from explorer.loading.sources import hub_client

    try:
        # With a copy at hand, a silent network is not worth waiting for.
        folder = hub_client.HubFolder(repo, progress, hurried=kept is not None)
    except (OfflineError, TokenError):
        if last := kept or _from_other_programs(repo, everything):
            return last
        raise
    if kept and kept.commit == folder.commit:
        with contextlib.suppress(OSError):
            path.touch()
        return kept
    try:
        if folder.file:
            files = [gathering.from_member(folder, folder.file)]
        else:
            files = gathering.from_folder(folder, everything=everything)
    except OfflineError:
        if kept:
            return kept
        raise
    with contextlib.suppress(OSError):  # A read-only cache only costs time.
        _keep(path, folder.commit, files)
    return Snapshot(folder.commit, files.copy)


def is_cached(repo: Repo) -> bool:
    return _recall(_copy_path(repo, everything=False))[0] is not None


def _from_other_programs(repo: Repo, everything: bool) -> Snapshot | None:
    from explorer.loading.sources.hub_client import downloaded_elsewhere

    if found := downloaded_elsewhere(repo):
        with contextlib.suppress(ExplorerError):
            files = gathering.from_path(found[1], everything=everything)
            if not all(file.is_sidecar for file in files):
                return Snapshot(found[0], files.copy)
    return None


def _copy_path(repo: Repo, everything: bool) -> Path:
    key = hashlib.sha256(repr((constants.ENDPOINT, *repo, everything)).encode()).hexdigest()
    return Path(constants.HF_ASSETS_CACHE, "tokenizer-explorer", f"{key}.zip")


def _recall(path: Path) -> tuple[Snapshot | None, bool]:
    try:
        with zipfile.ZipFile(path) as copy:
            snapshot = Snapshot(copy.comment.decode(), partial(_read_copy, path))
        return snapshot, time.time() - path.stat().st_mtime < _FRESH_SECONDS
    except (OSError, zipfile.BadZipFile):
        return None, False


def _read_copy(path: Path) -> list[File]:
    with (
        explained(f"Could not read the cached copy {path}", "Delete it, and try again."),
        zipfile.ZipFile(path) as copy,
    ):
        return [File(name, copy.read(name)) for name in copy.namelist()]


def _keep(path: Path, commit: str, files: list[File]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        with zipfile.ZipFile(staged := Path(scratch, path.name), "w") as copy:
            copy.comment = commit.encode()
            for file in files:
                copy.writestr(file.name, file.data)
        staged.replace(path)
