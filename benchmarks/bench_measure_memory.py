"""The peak memory of `measure` on a corpus and on a tenth of it.

MEMORY_MB sets the larger size. The full size is 2000, which needs BENCHMARK_TEXT; see corpus.py.
"""

import os
import subprocess
import sys
from collections.abc import Iterator

from benchmarks.corpus import shards
from benchmarks.timing import Row

# The process's own high-water mark. `ru_maxrss` would start from that of the one that spawned it.
SCRIPT = """
import explorer, pathlib, re, sys
explorer.measure(list(map(pathlib.Path, sys.argv[2:])), sys.argv[1]).to_frame()
print(re.search(r"VmHWM:\\s*(\\d+)", pathlib.Path("/proc/self/status").read_text())[1])
"""


def peak_megabytes(repo: str, megabytes: int) -> float:
    command = [sys.executable, "-c", SCRIPT, repo, *map(str, shards(megabytes))]
    return int(subprocess.run(command, check=True, capture_output=True).stdout) * 1024 / 1e6


def run() -> Iterator[Row]:
    size = int(os.environ.get("MEMORY_MB", 200))
    for repo in "openai-community/gpt2", "google-bert/bert-base-uncased":
        large, small = peak_megabytes(repo, size), peak_megabytes(repo, size // 10)
        work = f"`measure` memory, {repo}, {size} MB against {size // 10}"
        # Caches are still filling below 200 MB, so the target is for the full size.
        yield Row(work, small, large, at_most=1.2 if size >= 2000 else None, unit="MB")
