"""Which files of a path, an upload, a folder or an archive are the data."""

import mimetypes
import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath, PurePosixPath

from explorer.corpus.reading.archives import ARCHIVES, Archive
from explorer.corpus.reading.files import CorpusFile, Upload, unpacked, while_reading
from explorer.corpus.reading.options import Reading
from explorer.corpus.reading.recognising import START_BYTES, NotText, format_of
from explorer.corpus.reading.workbooks import data_sheets
from explorer.errors import ExplorerError
from explorer.support.text import clean

_MEDIA = ("image/", "audio/", "video/", "font/")
_BINARY = {".pdf", ".pyc", ".so", ".bin", ".docx", ".webp"}
_TYPES = mimetypes.MimeTypes().types_map[True]  # Python's own table, the same on every machine.
_HIDDEN = re.compile(r"\..*|~\$.*|__MACOSX|thumbs\.db|desktop\.ini", re.I | re.S)
_BOOKKEEPING = re.compile(
    r"dataset_(infos?|dict)\.json|cache-[0-9a-f]{16}\w*\.arrow"
    r"|_SUCCESS|_(common_)?metadata|_(started|committed)_\d+"
    r"|(?i:(md5|sha\d+|check)sums?(\.txt)?|.*\.(md5|sha1|sha256|sha512))"
)
_PAPERWORK = re.compile(
    r"((?i:readme|licen[cs]e|copying|citation|changelog)|(README|LICEN[CS]E)[-_.][\w.-]+|NOTICE)"
    r"(?i:\.(md|txt|rst|cff|bib))?"
)
_PROSE = {".md", ".rst"}
_TOOLING = {".py", ".ipynb", ".sh", ".yaml", ".yml", ".toml", *_PROSE}


@dataclass
class Finder:
    reading: Reading
    check_path: Callable[[Path], None] | None = None
    left_out: list[str] = field(default_factory=list)
    """What was in a folder, an archive or a workbook, and is hidden or is not data."""

    def files(self, item: os.PathLike[str] | str | Upload | CorpusFile) -> list[CorpusFile]:
        if isinstance(item, Upload):
            item = CorpusFile(item.name, item, len(item.data))
        if isinstance(item, CorpusFile):
            return self._parts(self._recognised(item))
        shown = clean(os.fspath(item))
        shown = shown if len(shown) < 200 else f"{shown[:80]}…"
        with while_reading(shown):
            path = Path(item).expanduser().absolute()
            if os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises on a long text.
                return self.files(CorpusFile(shown, path, path.stat().st_size))
            if not shown or not os.path.isdir(path):  # noqa: PTH112
                hint = "; texts go in a list" if isinstance(item, str) else ""
                raise ExplorerError(f"There is no file or folder {shown!r}. Check the path{hint}.")
            return self._data_among(self._walk(path))

    def _recognised(self, file: CorpusFile) -> CorpusFile:
        if self.check_path and isinstance(file.content, Path):
            self.check_path(file.content)
        with file.opened() as stream, while_reading(file.name):
            return self._with_format(file, stream.unpacked.read(START_BYTES))

    def _with_format(self, file: CorpusFile, start: bytes) -> CorpusFile:
        stated = self.reading.read_as
        found = format_of(file.unpacked_name, start, stated=bool(stated))
        return replace(file, format=stated if stated and found not in ARCHIVES else found)

    def _parts(self, file: CorpusFile) -> list[CorpusFile]:
        if file.format in ARCHIVES and self.reading.read_as != "xlsx":
            return self._data_among(self._members(file))
        if file.format in ("xlsx", *ARCHIVES):
            sheets, others = data_sheets(replace(file, format="xlsx"), self.reading)
            self.left_out += others
            return sheets
        return [file]

    def _walk(self, root: Path) -> Iterator[CorpusFile]:
        def fail(error: OSError) -> None:
            raise error

        for folder, subfolders, names in os.walk(root, onerror=fail):
            inside = Path(folder).relative_to(root)
            closed = [s for s in subfolders if _HIDDEN.fullmatch(s) or Path(folder, s).is_symlink()]
            self.left_out += [f"{clean((inside / name).as_posix())}/" for name in sorted(closed)]
            subfolders[:] = sorted(set(subfolders).difference(closed))
            for name in sorted(names):
                path, shown = Path(folder, name), clean((inside / name).as_posix())
                is_regular = path.is_file()
                file = CorpusFile(shown, path, path.stat().st_size if is_regular else 0)
                yield from self._if_text(file, is_regular, self._recognised)

    def _members(self, archive: CorpusFile) -> Iterator[CorpusFile]:
        for entry, member in Archive(archive).members():

            def recognised(file: CorpusFile, open_entry: Callable = entry.open) -> CorpusFile:
                with while_reading(file.name), open_entry() as stored:
                    file = self._with_format(file, unpacked(stored).read(START_BYTES))
                if file.format in ARCHIVES:
                    raise NotText("An archive inside another is not opened.")
                return file

            inside = PurePosixPath(clean(entry.name))
            file = CorpusFile(f"{archive.name}/{inside}", member, entry.size)
            is_shown = not any(map(_HIDDEN.fullmatch, inside.parts))
            yield from self._if_text(file, entry.is_regular and is_shown, recognised)

    def _if_text(
        self, file: CorpusFile, is_regular: bool, recognised: Callable[[CorpusFile], CorpusFile]
    ) -> Iterator[CorpusFile]:
        path = file.unpacked_name
        suffix = path.suffix.lower()
        is_binary = suffix in _BINARY or _TYPES.get(suffix, "").startswith(_MEDIA)
        try:
            if is_regular and not is_binary and not _HIDDEN.fullmatch(path.name):
                yield recognised(file)
                return
        except NotText:
            pass
        self.left_out.append(file.name)

    def _data_among(self, found: Iterable[CorpusFile]) -> list[CorpusFile]:
        files = list(found)
        others = _about_the_data(files) | _archives_already_unpacked(files)
        self.left_out += [file.name for file in files if file.name in others]
        return [part for file in files if file.name not in others for part in self._parts(file)]


def _about_the_data(files: list[CorpusFile]) -> set[str]:
    """A data set's card, licence, loading script and checksums, and what its writer keeps."""
    paths = {file.name: file.unpacked_name for file in files}
    saved = {path.parent for path in paths.values() if path.name == "dataset_info.json"}
    found = {
        name
        for name, path in paths.items()
        if _BOOKKEEPING.fullmatch(path.name) or (path.name == "state.json" and path.parent in saved)
    }
    paperwork = {name for name, path in paths.items() if _PAPERWORK.fullmatch(path.name)}
    rest = [file for file in files if file.name not in found and file.name not in paperwork]
    texts = [file for file in rest if file.format == "text"]
    suffixes = {paths[file.name].suffix.lower() for file in texts}
    is_mostly_tables = 2 * sum(file.size for file in texts) < sum(file.size for file in rest)
    if is_mostly_tables and suffixes <= _TOOLING:
        return found | paperwork | {file.name for file in texts}
    # Among other pages of documentation, a README is one more.
    return found | {name for name in paperwork if paths[name].suffix not in suffixes & _PROSE}


def _archives_already_unpacked(files: list[CorpusFile]) -> set[str]:
    """Those beside a file or folder of their own name, whose text would be counted twice."""
    archives = [file for file in files if file.format in ARCHIVES]
    if not archives:
        return set()
    taken: set[PurePath] = set()
    for path in (file.unpacked_name for file in files if file.format not in ARCHIVES):
        taken.update((path, path.with_suffix(""), *path.parents))
    return {file.name for file in archives if file.unpacked_name.with_suffix("") in taken}
