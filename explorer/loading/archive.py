"""The few members of a `.nemo` archive that matter. Nothing is extracted, and weights are skipped."""

import io
import re
import tarfile
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import IO

from explorer import limits
from explorer.errors import ExplorerError, explained

CONFIG = "model_config.yaml"
_KEPT = re.compile(r"model_config\.yaml|.*\.model|.*vocab\.txt")
_REFERENCE = re.compile(rb"nemo:([^\s'\",}]+)")
_MOST_MEMBERS = 50_000


def members(stream: IO[bytes], name: str, mode: str = "r:*") -> dict[str, bytes]:
    """The configuration and the tokenizer files, by base name."""
    kept: dict[str, bytes] = {}
    seen: set[str] = set()
    wanted: set[str] = set()
    size = 0
    remedy = "If it is a .nemo, download it again; if it is another archive, unpack it first."
    with (
        explained(f"{name} is not a readable .nemo archive", remedy),
        tarfile.open(fileobj=stream, mode=mode) as tar,  # type: ignore[call-overload]
    ):
        for count, member in enumerate(tar, 1):
            limits.check(
                count, _MOST_MEMBERS, name, "members or more", "Give the tokenizer's files."
            )
            seen.add(short := PurePosixPath(member.name).name)
            if member.isfile() and _KEPT.fullmatch(short) and short not in kept:
                size += member.size
                limits.check(
                    size, limits.TOKENIZER_FILE_BYTES, f"{name}'s tokenizer", "bytes", remedy
                )
                kept[short] = tar.extractfile(member).read()
                if short == CONFIG:
                    wanted = {n.decode(errors="replace") for n in _REFERENCE.findall(kept[short])}
            if wanted and wanted <= seen:  # A gzipped archive would have to be unpacked to its end.
                break
    if CONFIG not in kept:
        raise ExplorerError(f"{name} is an archive without {CONFIG}. {remedy}")
    return kept


def packed(files: Mapping[str, bytes]) -> bytes:
    """An archive of just these members."""
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w") as tar:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))
    return buffer.getvalue()
