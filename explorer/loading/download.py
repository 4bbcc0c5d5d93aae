"""Talking to the Hub."""

import posixpath
from pathlib import Path
from typing import Any

import huggingface_hub
from tqdm import tqdm

from explorer.errors import ExplorerError
from explorer.loading.files import SIDECARS, check_size, worth_reading
from explorer.loading.hub import Repo, Snapshot
from explorer.loading.refusals import refusals_explained
from explorer.support.progress import DownloadProgress

_PATIENT_SECONDS = 10
HURRIED_SECONDS = 1.1


def hub_answers() -> bool:
    """Whether the Hub answers soon. Any answer will do."""
    try:
        huggingface_hub.get_session().head(
            huggingface_hub.constants.ENDPOINT, timeout=HURRIED_SECONDS
        )
    except Exception:
        return False
    return True


def from_hub(
    repo: Repo, everything: bool, progress: DownloadProgress | None, hurried: bool
) -> Snapshot:
    timeout = HURRIED_SECONDS if hurried else _PATIENT_SECONDS
    with refusals_explained(repo):
        info = huggingface_hub.model_info(
            repo.id, revision=repo.revision, files_metadata=True, timeout=timeout
        )
        sizes = {entry.rfilename: entry.size or 0 for entry in info.siblings or []}
        here = [name for name in sizes if posixpath.dirname(name) == repo.folder]
        names = worth_reading(here, everything=everything)
        archives = [name for name in names if name.lower().endswith(".nemo")]
        names = [name for name in names if name not in archives]
        if archives and all(posixpath.basename(name) in SIDECARS for name in names):
            return _from_archives(repo, str(info.sha), archives, sizes)
        if not names:
            raise ExplorerError(_no_tokenizer(repo, list(sizes)))
        for name in names:
            check_size(name, sizes[name])
        paths = [
            huggingface_hub.hf_hub_download(
                repo.id, name, revision=info.sha, tqdm_class=_bar(name, progress)
            )
            for name in names
        ]
    return Snapshot(str(info.sha), list(map(str, paths)))


def _from_archives(repo: Repo, commit: str, names: list[str], sizes: dict[str, int]) -> Snapshot:
    from explorer.loading import remote_archive

    paths = [remote_archive.fetch(repo.id, name, commit, sizes[name]) for name in names]
    return Snapshot(commit, list(map(str, paths)))


def from_cache(repo: Repo, everything: bool) -> Snapshot | None:
    """Files that another program, such as transformers, downloaded."""
    for marker in ("tokenizer.json", *SIDECARS):
        path = posixpath.join(repo.folder, marker)
        found = huggingface_hub.try_to_load_from_cache(repo.id, path, revision=repo.revision)
        if isinstance(found, str):
            folder = Path(found).parent
            names = worth_reading([entry.name for entry in folder.iterdir()], everything=everything)
            if set(names) - set(SIDECARS):
                commit = Path(found).parents[path.count("/")].name
                return Snapshot(commit, [str(folder / name) for name in names])
    return None


def _no_tokenizer(repo: Repo, names: list[str]) -> str:
    folders = {posixpath.dirname(name) for name in names if worth_reading([name])}
    elsewhere = ", ".join(f"{repo.id}/{folder}" for folder in sorted(folders) if folder)
    remedy = (
        f"Try {elsewhere}." if elsewhere else "Choose the repo of the model that it is based on."
    )
    return f"{posixpath.join(repo.id, repo.folder).rstrip('/')} has no tokenizer files. {remedy}"


def _bar(name: str, progress: DownloadProgress | None) -> Any:
    if progress is None:
        return None
    report = progress

    class Bar(tqdm):
        def __init__(self, total: int | None = None, initial: int = 0, **_: Any) -> None:
            super().__init__(total=total, initial=initial, disable=True)

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            report(name, int(self.n), int(self.total) if self.total else None)

    return Bar
