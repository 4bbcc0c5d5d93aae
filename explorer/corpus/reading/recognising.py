"""What a file is, from its first bytes and its name."""

import re
from pathlib import PurePath

from explorer.errors import ExplorerError

START_BYTES = 4096

_BY_START = {
    rb"PAR1\x15": "parquet",
    rb"ARROW1\0\0|\xff\xff\xff\xff...\0": "arrow",
    rb"PK(\x03\x04|\x05\x06)": "zip",
    rb".{257}ustar(\x0000|  \0)": "tar",
}
_BY_SUFFIX = {
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), "jsonl"),
    **dict.fromkeys((".arrow", ".feather"), "arrow"),
    **dict.fromkeys((".xlsx", ".xlsm"), "xlsx"),
    **dict.fromkeys((".tar", ".tgz", ".tbz2", ".txz"), "tar"),
    **{".csv": "csv", ".tsv": "tsv", ".parquet": "parquet", ".zip": "zip"},
}
_CONTROLS = re.compile(rb"[\0-\x08\x0e-\x1a]")


class NotText(ExplorerError):
    """Named alone, such a file is refused. In a folder it is left out."""


def format_of(name: PurePath, start: bytes, *, stated: bool) -> str:
    """One of `FORMATS` or `ARCHIVES`. A file whose format is `stated` is not judged to be binary."""
    if start.startswith(b"version https://git-lfs.github.com/spec/"):
        raise ExplorerError(
            f"{name} is a Git LFS pointer, not the data. Run git lfs pull, or download the file."
        )
    if start.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise ExplorerError(f"{name} is UTF-16. Save the file as UTF-8.")
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        raise NotText(f"{name} is an old or locked Office file. Save it as .xlsx, CSV or text.")
    named = _BY_SUFFIX.get(name.suffix.lower(), "text")
    shown = next((kind for mark, kind in _BY_START.items() if re.match(mark, start, re.S)), None)
    if shown == "zip" and named != "zip":
        return _zipped_format(name, start, named)
    if shown or stated or named not in ("text", "jsonl", "csv", "tsv"):
        return shown or named
    if start.startswith(b"%PDF-"):
        raise NotText(f"{name} is a PDF. Save its text as UTF-8, and give that.")
    if b"\0" in start and len(_CONTROLS.findall(start)) > max(2, len(start) // 50):
        raise NotText(f"{name} is a binary file, not UTF-8 text. Give a file of text or a table.")
    return named


def _zipped_format(name: PurePath, start: bytes, named: str) -> str:
    """Workbooks, word processors' files and much else are zips inside."""
    if named == "xlsx" or (
        not name.suffix and re.search(rb"xl/(workbook|worksheets|theme)", start)
    ):
        return "xlsx"
    if name.suffix:
        raise NotText(f"{name} is a binary file, not text. Save it as .xlsx, CSV or UTF-8 text.")
    return "zip"
