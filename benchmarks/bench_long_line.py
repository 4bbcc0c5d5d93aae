"""The peak memory of `measure` on one 10 MB line, against the library encoding it."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.corpus import shards
from benchmarks.timing import Row
from explorer.assets import ASSETS
from explorer.corpus import documents

# The process's own high-water mark. `ru_maxrss` would start from that of the one that spawned it.
_PEAK = """
import pathlib, re
print(re.search(r"VmHWM:\\s*(\\d+)", pathlib.Path("/proc/self/status").read_text())[1])
"""
UNIGRAM = str(ASSETS / "tokenizers/demo-unigram/tokenizer.model")
LIBRARIES = {
    "demo-unigram": f"import sentencepiece as s; s.SentencePieceProcessor({UNIGRAM!r}).encode(text)",
    "openai-community/gpt2": "import tokenizers as t; t.Tokenizer.from_pretrained(name).encode(text)",
}


def peak_megabytes(script: str, *arguments: object) -> float:
    command = [sys.executable, "-c", script + _PEAK, *map(str, arguments)]
    return int(subprocess.run(command, check=True, capture_output=True).stdout) * 1024 / 1e6


def run() -> Iterator[Row]:
    given = "import sys; name, text = sys.argv[1], open(sys.argv[2], encoding='utf-8').read()\n"
    ours = "import explorer; explorer.measure([text], name).to_frame()"
    with tempfile.TemporaryDirectory() as folder:
        # The last character is newer than Python 3.11's Unicode, so no fast engine takes it.
        line = " ".join(" ".join(documents(shards(20))).split()).encode()[:10_000_000]
        (path := Path(folder, "line.txt")).write_text(line.decode(errors="ignore") + "🩷", "utf-8")
        for name, theirs in LIBRARIES.items():
            peaks = [peak_megabytes(given + script, name, path) for script in (theirs, ours)]
            work = f"`measure` memory, {name}, one 10 MB line"
            yield Row(work, peaks[0], peaks[1], at_most=1.5, unit="MB")
