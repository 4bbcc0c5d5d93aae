"""Where files come from: paths, uploads, zips, the Hub and OpenAI."""

import os
from pathlib import Path

from explorer.errors import ExplorerError
from explorer.loading.sources.folder import Folder, LocalFolder
from explorer.loading.sources.repo import Repo, parse_repo
from explorer.support.arguments import as_path

__all__ = ["Folder", "Repo", "locate"]


def locate(spec: str | os.PathLike[str] | Repo) -> Folder:
    """A model's files, on disk or on the Hub. Nothing is read until it is opened."""
    if not isinstance(spec, Repo):
        path = as_path(spec)
        if os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises for a name that is too long.
            return LocalFolder(path)
        if os.path.isfile(path):  # noqa: PTH113
            raise ExplorerError(
                f"{spec} is one file. Give the folder or Hub id of a model with .safetensors files."
            )
        if isinstance(spec, Path) or not (repo := parse_repo(str(spec))):
            raise ExplorerError(f"{spec} is neither a folder nor a Hub id. Give one of those.")
        spec = repo
    from explorer.loading.sources.hub_client import HubFolder

    return HubFolder(spec)
