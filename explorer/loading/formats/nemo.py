"""NeMo's `.nemo` archives, packed or not. Nothing is extracted, and weights are skipped."""

import io
import re
import tarfile
from collections.abc import Mapping
from pathlib import PurePosixPath
from typing import IO, Any

from explorer import limits
from explorer.core.tokenizer import Tokenizer
from explorer.errors import ExplorerError, explained
from explorer.loading.files import File
from explorer.loading.formats import aggregate, sentencepiece, wordpiece
from explorer.loading.formats.kind import Format, Kind
from explorer.loading.options import Options

CONFIG = "model_config.yaml"
_KEPT = re.compile(r"model_config\.yaml|.*\.model|.*vocab\.txt")
_REFERENCE = re.compile(rb"nemo:([^\s'\",}]+)")
_MOST_MEMBERS = 50_000
_REMEDY = "If it is a .nemo, download it again; if it is another archive, unpack it first."
_GZIP = b"\x1f\x8b"


def is_archive(file: File) -> bool:
    """A tar, plain or gzipped, or what is named as a `.nemo` and holds no text."""
    head = file.head
    named = file.name.lower().endswith(".nemo") and b"\0" in head[:512]
    return named or head.startswith(_GZIP) or head[257:263] in (b"ustar\0", b"ustar ")


def is_configuration(file: File) -> bool:
    return file.name == CONFIG and b"nemo" in file.data and b"tokenizer" in file.data


def extract(stream: IO[bytes], name: str, is_remote: bool) -> bytes:
    if is_remote and stream.read(2) == _GZIP:
        raise ExplorerError(
            f"{name} is gzipped, so its weights cannot be skipped. "
            "Download the file, and give its path."
        )
    stream.seek(0)
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w") as tar:
        for short, data in _members(stream, name, "r:" if is_remote else "r:*").items():
            member = tarfile.TarInfo(short)
            member.size = len(data)
            tar.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


def read_archive(options: Options, file: File) -> Tokenizer:
    return _read(options, file.name, _members(io.BytesIO(file.data), file.name, in_memory=True))


def read_unpacked(options: Options, _: File) -> Tokenizer:
    return _read(options, options.name, {file.name: file.data for file in options.files})


def _read(options: Options, name: str, members: Mapping[str, bytes]) -> Tokenizer:
    import yaml

    with explained(f"The {CONFIG} of {name} is not YAML", "Download it again."):
        # This loader builds only strings, lists and mappings, and so keeps Norwegian's key `no`.
        config = yaml.load(members[CONFIG], yaml.BaseLoader)
    section = _section(config, "tokenizer")

    def member(keys: Mapping[str, Any], key: str) -> File:
        short = PurePosixPath(str(keys.get(key, "")).removeprefix("nemo:")).name
        if short not in members:
            raise ExplorerError(
                f"{name} lacks the tokenizer file that its {key} names ({short or 'none'}). "
                "Download it again, or give the tokenizer's own files."
            )
        return File(short, members[short])

    options.state(_model_facts(config))
    match str(section.get("type", "")).lower():
        case "agg":
            langs = _section(section, "langs")
            parts = {key: member(_section(langs, key), "model_path") for key in langs}
            return aggregate.build(options, parts)
        case "bpe" if _section(section, "custom_tokenizer"):
            return sentencepiece.read(options, member(section, "model_path"))
        case "bpe":
            return sentencepiece.read_plain(options, member(section, "model_path"))
        case "wpe":
            return wordpiece.read(options, member(section, "vocab_path"))
    raise ExplorerError(
        f"{name} has no tokenizer of the type agg, bpe or wpe. Give a model that has one."
    )


class _Member(tarfile.TarInfo):
    def _proc_member(self, tar: tarfile.TarFile) -> Any:
        """tarfile reads a long name or an extended header whole, whatever size it claims."""
        if self.type in b"LKxXg":
            limits.check(self.size, limits.MB, "A header of the archive", "bytes", _REMEDY)
        return super()._proc_member(tar)  # type: ignore[misc]


def _members(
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


def _model_facts(config: Mapping[str, Any]) -> dict[str, Any]:
    facts = {"prompt_format": config.get("prompt_format")} if isinstance(config, dict) else {}
    try:
        stride = float(_section(config, "preprocessor")["window_stride"])
        factor = float(_section(config, "encoder")["subsampling_factor"])
    except (KeyError, TypeError, ValueError):
        return facts
    return facts | {"frame_seconds": round(stride * factor, 9)}


def _section(config: Any, key: str) -> dict[str, Any]:
    found = config.get(key) if isinstance(config, dict) else None
    return found if isinstance(found, dict) else {}


ARCHIVE = Format((Kind(".nemo archive", r".*\.nemo", is_archive, extract),), read_archive)
UNPACKED = Format((Kind(CONFIG, re.escape(CONFIG), is_configuration),), read_unpacked, wins=True)
