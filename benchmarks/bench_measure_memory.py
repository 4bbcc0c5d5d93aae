"""The peak memory of `measure` on a corpus and on a tenth of it.

MEMORY_MB sets the larger size. The full size is 2000, which needs BENCHMARK_TEXT; see corpus.py.
"""

import os
from collections.abc import Iterator

from benchmarks.bench_long_line import peak_megabytes
from benchmarks.corpus import shards
from benchmarks.timing import Row

SCRIPT = """
import explorer, pathlib, sys
explorer.measure(list(map(pathlib.Path, sys.argv[2:])), sys.argv[1]).to_frame()
"""


def run() -> Iterator[Row]:
    size = int(os.environ.get("MEMORY_MB", 200))
    for repo in "openai-community/gpt2", "google-bert/bert-base-uncased":
        large, small = (peak_megabytes(SCRIPT, repo, *shards(mb)) for mb in (size, size // 10))
        work = f"`measure` memory, {repo}, {size} MB against {size // 10}"
        # Caches are still filling below 200 MB, so the target is for the full size.
        yield Row(work, small, large, at_most=1.2 if size >= 2000 else None, unit="MB")
