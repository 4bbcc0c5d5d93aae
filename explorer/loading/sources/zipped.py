"""A tokenizer's files in a zip, as the app gives them. They are read in memory."""

import io
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import PureWindowsPath
from typing import IO

from explorer.errors import ExplorerError, explained
from explorer.loading import gathering
from explorer.loading.files import File, check_size
from explorer.loading.sources.folder import Folder


def packed(files: Mapping[str, bytes]) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def is_zip(file: File) -> bool:
    return file.data.startswith(b"PK\3\4")


def members(file: File, *, everything: bool = False) -> list[File]:
    """What would be read if the zip were a folder."""
    with (
        explained(f"{file.name} is not a readable zip", "Unpack it, and give its files."),
        zipfile.ZipFile(io.BytesIO(file.data)) as archive,
    ):
        return gathering.from_folder(_ZipFolder(file.name, archive), everything=everything)


class _ZipFolder(Folder):
    """The outermost folder of the archive that holds a tokenizer's files."""

    def __init__(self, name: str, archive: zipfile.ZipFile) -> None:
        # This kind of path knows both kinds of slash.
        paths = {PureWindowsPath(i.filename): i for i in archive.infolist() if not i.is_dir()}
        if any(path.name == "data.pkl" for path in paths):
            raise ExplorerError(f"{name} holds a model's weights. Give its tokenizer's files.")
        homes = {path.parent for path in paths if gathering.may_hold_vocabulary(path.name)}
        homes = {home for home in homes or {p.parent for p in paths} if not homes & {*home.parents}}
        if len(homes) > 1 and any(gathering.may_hold_vocabulary(path.name) for path in paths):
            raise ExplorerError(
                f"{name} holds tokenizer files in several folders. Give one tokenizer's own files."
            )
        home = min(homes, key=lambda home: ("__MACOSX" in home.parts, len(home.parts)))
        self.name, self._archive = name, archive
        self._members = {
            path.relative_to(home).as_posix(): info
            for path, info in paths.items()
            if path.is_relative_to(home)
        }
        self.sizes = {short: info.file_size for short, info in self._members.items()}

    def open(self, name: str) -> IO[bytes]:
        return self._archive.open(self._members[name])

    def check(self, names: Sequence[str]) -> None:
        check_size(f"Unpacked, {self.name}", sum(self.sizes[name] for name in names))
        if any(self._members[name].compress_type > zipfile.ZIP_DEFLATED for name in names):
            # Only these two kinds stop at the size that was just checked.
            raise ExplorerError(f"{self.name} is neither stored nor deflated. Unpack it first.")
