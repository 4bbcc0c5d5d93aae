"""The few members of a `.nemo` archive that matter. Nothing is extracted, and weights are skipped."""

import io
import re
import tarfile
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import IO, Any

from explorer import limits
from explorer.errors import ExplorerError, explained

CONFIG = "model_config.yaml"
_KEPT = re.compile(r"model_config\.yaml|.*\.model|.*vocab\.txt")
_REFERENCE = re.compile(rb"nemo:([^\s'\",}]+)")
_MOST_MEMBERS = 50_000
_REMEDY = "If it is a .nemo, download it again; if it is another archive, unpack it first."


class _Member(tarfile.TarInfo):
    def _proc_member(self, tar: tarfile.TarFile) -> Any:
        """tarfile reads a long name or an extended header whole, whatever size it claims."""
        if self.type in b"LKxXg":
            limits.check(self.size, limits.MB, "A header of the archive", "bytes", _REMEDY)
        return super()._proc_member(tar)  # type: ignore[misc]


def members(
    stream: IO[bytes], name: str, mode: str = "r:*", *, in_memory: bool = False
) -> dict[str, bytes]:
    """The configuration and the tokenizer files, by base name.

    An archive that is `in_memory`, as an upload is, may not unpack to more than a file's limit.
    """
    kept: dict[str, bytes] = {}
    seen: set[str] = set()
    wanted: set[str] = set()
    size = 0
    with (
        explained(f"{name} is not a readable .nemo archive", _REMEDY),
        tarfile.open(fileobj=stream, mode=mode, tarinfo=_Member) as tar,  # type: ignore[call-overload]
    ):
        for count, member in enumerate(tar, 1):
            limits.check(
                count, _MOST_MEMBERS, name, "members or more", "Give the tokenizer's files."
            )
            seen.add(short := PurePosixPath(member.name).name)
            if member.isfile() and _KEPT.fullmatch(short) and short not in kept:
                size += member.size
                limits.check(
                    size, limits.TOKENIZER_FILE_BYTES, f"{name}'s tokenizer", "bytes", _REMEDY
                )
                kept[short] = tar.extractfile(member).read()
                if short == CONFIG:
                    wanted = {n.decode(errors="replace") for n in _REFERENCE.findall(kept[short])}
            if wanted and wanted <= seen:  # A gzipped archive would have to be unpacked to its end.
                break
            if in_memory:
                end, limit = member.offset_data + member.size, limits.TOKENIZER_FILE_BYTES
                limits.check(end, limit, f"Unpacked, {name}", "bytes or more", "Give its path.")
    if CONFIG not in kept:
        raise ExplorerError(f"{name} is an archive without {CONFIG}. {_REMEDY}")
    return kept


def packed(files: Mapping[str, bytes]) -> bytes:
    """An archive of just these members."""
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w") as tar:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))
    return buffer.getvalue()
