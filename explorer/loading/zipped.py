"""A tokenizer's files in a zip, as the Train page gives them. They are read in memory."""

import io
import zipfile
from pathlib import PureWindowsPath

from explorer.errors import ExplorerError, explained
from explorer.loading.files import File, check_size, worth_reading


def packed(files: dict[str, bytes]) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def members(file: File, *, everything: bool = False) -> list[File]:
    """What would be read if the zip were a folder."""
    with (
        explained(f"{file.name} is not a readable zip", "Unpack it, and give its files."),
        zipfile.ZipFile(io.BytesIO(file.data)) as archive,
    ):
        # This kind of path knows both kinds of slash.
        named = [
            (PureWindowsPath(i.filename).name, i) for i in archive.infolist() if not i.is_dir()
        ]
        wanted = set(worth_reading((name for name, _ in named), everything=everything))
        chosen = [(name, info) for name, info in named if name in wanted]
        folders = {PureWindowsPath(info.filename).parent for _, info in chosen}
        if len(folders) > 1 or not chosen:
            found = "tokenizer files in several folders" if chosen else "no tokenizer files"
            raise ExplorerError(f"{file.name} holds {found}. Give one tokenizer's own files.")
        check_size(f"Unpacked, {file.name}", sum(info.file_size for _, info in chosen))
        if any(info.compress_type > zipfile.ZIP_DEFLATED for _, info in chosen):
            # Only these two kinds stop at the size that was just checked.
            raise ExplorerError(f"{file.name} is neither stored nor deflated. Unpack it first.")
        return [File(name, archive.open(info).read(info.file_size)) for name, info in chosen]
