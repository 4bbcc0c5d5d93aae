"""A large corpus of real text, with no document twice: prose, code and several scripts.

It draws on FLORES-200, on the Python source of this environment, and on the folders that
BENCHMARK_TEXT names, such as unpacked documentation and manual pages. 2 GB takes large source
trees too, such as Linux's and GCC's.
"""

import gzip
import hashlib
import json
import os
import random
import sysconfig
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from benchmarks.texts import flores_files
from explorer.limits import MB

_SHARD_BYTES = 10 * MB
_DOCUMENT_CHARACTERS = 4000
_TEXT = {".rst", ".txt", ".md", ".py", ".c", ".cc", ".cpp", ".go", ".h", ".yaml", ".po", ".gz"}


def shards(megabytes: int) -> list[Path]:
    """JSON Lines files of 10 MB each. They are built once, and a smaller corpus begins a larger."""
    roots = [root for root in os.environ.get("BENCHMARK_TEXT", "").split(os.pathsep) if root]
    key = hashlib.sha256(repr(roots).encode()).hexdigest()[:8]
    folder = Path(tempfile.gettempdir(), f"tokenizer-explorer-corpus-{key}")
    folder.mkdir(exist_ok=True)
    paths = [folder / f"{number:04}.jsonl" for number in range(-(-megabytes * MB // _SHARD_BYTES))]
    if paths and not paths[-1].exists():
        texts = _documents(roots)
        for path in paths:
            _write(path, texts)
    return paths


def _write(path: Path, texts: Iterator[str]) -> None:
    lines, size = [], 0
    for text in texts:
        lines.append(json.dumps({"text": text}, ensure_ascii=False) + "\n")
        if (size := size + len(text.encode())) >= _SHARD_BYTES:
            path.write_text("".join(lines), encoding="utf-8")
            return
    raise SystemExit(f"The text ran out at {path.name}. Name more folders in BENCHMARK_TEXT.")


def _documents(roots: list[str]) -> Iterator[str]:
    paths = [*flores_files("dev"), *flores_files("devtest")]
    for library in "stdlib", "purelib":
        paths += sorted(Path(sysconfig.get_path(library)).rglob("*.py"))
    for root in roots:
        paths += sorted(path for path in Path(root).rglob("*") if path.suffix in _TEXT)
    random.Random(0).shuffle(paths)
    seen = set()
    for path in paths:
        with suppress(OSError, UnicodeDecodeError):
            data = path.read_bytes()
            for text in _cut((gzip.decompress(data) if path.suffix == ".gz" else data).decode()):
                if (digest := hash(text)) not in seen:
                    seen.add(digest)
                    yield text


def _cut(text: str) -> Iterator[str]:
    """At line ends, into documents about as long as web pages."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + _DOCUMENT_CHARACTERS) + 1 or len(text)
        yield text[start:end]
        start = end
