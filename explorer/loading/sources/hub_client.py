"""Talking to the Hub.

Files come by plain requests. The client's own downloader would sleep through a rate limit for
minutes, and leave in its cache the half of a tokenizer that had arrived.
"""

import io
import posixpath
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import huggingface_hub
from huggingface_hub.utils import build_hf_headers, hf_raise_for_status

from explorer.errors import ExplorerError
from explorer.loading.files import COMPANIONS
from explorer.loading.sources.folder import Folder
from explorer.loading.sources.refusals import cut_off, refusals_explained
from explorer.loading.sources.repo import Repo
from explorer.support.progress import DownloadProgress

HURRIED_SECONDS = 1.1
_PATIENT_SECONDS = 10
_SILENT_SECONDS = 30
_BLOCK = 1 << 16


def hub_answers() -> bool:
    """Whether the Hub answers soon. Any answer will do."""
    try:
        huggingface_hub.get_session().head(
            huggingface_hub.constants.ENDPOINT, timeout=HURRIED_SECONDS
        )
    except Exception:
        return False
    return True


class HubFolder(Folder):
    """A repo at one commit, or a folder of it. If the path names a file, `file` is its name."""

    is_remote = True

    def __init__(
        self, repo: Repo, progress: DownloadProgress | None = None, *, hurried: bool = False
    ) -> None:
        timeout = HURRIED_SECONDS if hurried else _PATIENT_SECONDS
        with refusals_explained(repo):
            info = huggingface_hub.HfApi().model_info(
                repo.id, revision=repo.revision, files_metadata=True, timeout=timeout
            )
        sizes = {entry.rfilename: entry.size for entry in info.siblings or []}
        self.name, self.commit = str(repo), str(info.sha)
        self.file = posixpath.basename(repo.path) if repo.path in sizes else None
        self._repo, self._progress = repo, progress
        self._prefix = posixpath.join(posixpath.dirname(repo.path) if self.file else repo.path, "")
        inside = {
            n.removeprefix(self._prefix): sizes[n] for n in sizes if n.startswith(self._prefix)
        }
        self.sizes = _Sizes(inside, self._measure)
        if repo.path and not self.sizes:
            raise ExplorerError(f"{repo.id} has no file or folder {repo.path}. Check the spelling.")

    def open(self, name: str) -> IO[bytes]:
        if path := self._downloaded(name):
            return path.open("rb")
        return io.BufferedReader(_Ranges(self, name), _BLOCK)

    def read(self, name: str) -> bytes:
        if path := self._downloaded(name):
            return path.read_bytes()
        with self._response(name, {}) as response:
            return self._received(response, name, self.sizes[name], self.sizes[name])

    def read_range(self, name: str, start: int, end: int) -> bytes:
        asked = {"Range": f"bytes={start}-{end - 1}", "Accept-Encoding": "identity"}
        with self._response(name, asked) as response:
            if response.status_code != 206:
                raise ExplorerError(
                    f"The server sends {name} only whole, weights included. "
                    "Download the file, and give its path."
                )
            return self._received(response, name, end - start, None)

    @contextmanager
    def _response(self, name: str, headers: dict[str, str]) -> Iterator[Any]:
        with (
            refusals_explained(self._repo),
            huggingface_hub.get_session().stream(
                "GET",
                self._url(name),
                headers=build_hf_headers() | headers,
                timeout=_SILENT_SECONDS,
            ) as response,
        ):
            hf_raise_for_status(response)
            yield response

    def _received(self, response: Any, name: str, size: int, total: int | None) -> bytes:
        data = bytearray()
        for chunk in response.iter_bytes():
            data += chunk
            if len(data) > size:
                break
            if self._progress:
                self._progress(name, len(data), total)
        if len(data) != size:
            raise cut_off(self._repo)
        return bytes(data)

    def _measure(self, name: str) -> int:
        if path := self._downloaded(name):
            return path.stat().st_size
        with refusals_explained(self._repo):
            return (
                huggingface_hub.get_hf_file_metadata(self._url(name), timeout=_SILENT_SECONDS).size
                or 0
            )

    def _url(self, name: str) -> str:
        return huggingface_hub.hf_hub_url(self._repo.id, self._prefix + name, revision=self.commit)

    def _downloaded(self, name: str) -> Path | None:
        return _in_cache(self._repo.id, self._prefix + name, self.commit)


def downloaded_elsewhere(repo: Repo) -> tuple[str, Path] | None:
    """The commit and path of what another program, such as transformers, has downloaded."""
    markers = [posixpath.join(repo.path, name) for name in ("tokenizer.json", *COMPANIONS)]
    for name in filter(None, [repo.path, *markers]):
        if found := _in_cache(repo.id, name, repo.revision):
            snapshot = found.parents[name.count("/")]
            return snapshot.name, snapshot / repo.path
    return None


def _in_cache(repo_id: str, name: str, revision: str) -> Path | None:
    found = huggingface_hub.try_to_load_from_cache(repo_id, name, revision=revision)
    return Path(found) if isinstance(found, str) else None


class _Sizes(Mapping[str, int]):
    """Mirrors list no sizes, so each is then asked for when it is needed."""

    def __init__(self, listed: dict[str, int | None], measure: Callable[[str], int]) -> None:
        self._listed, self._measure = listed, measure

    def __getitem__(self, name: str) -> int:
        if (size := self._listed[name]) is None:
            size = self._listed[name] = self._measure(name)
        return size

    def __contains__(self, name: object) -> bool:
        return name in self._listed

    def __iter__(self) -> Iterator[str]:
        return iter(self._listed)

    def __len__(self) -> int:
        return len(self._listed)


class _Ranges(io.RawIOBase):
    def __init__(self, folder: HubFolder, name: str) -> None:
        self._folder, self._name, self._size, self._place = folder, name, folder.sizes[name], 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._place = (0, self._place, self._size)[whence] + offset
        return self._place

    def readinto(self, buffer: Any) -> int:
        end = min(self._place + len(buffer), self._size)
        data = self._folder.read_range(self._name, self._place, end) if end > self._place else b""
        buffer[: len(data)] = data
        self._place += len(data)
        return len(data)
