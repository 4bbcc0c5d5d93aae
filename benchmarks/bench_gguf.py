"""Loading a GGUF file against the `gguf` package opening it, and with 5 GB of weights."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.timing import Row, side_by_side
from explorer import load
from tests import llama_cpp, makers

OURS = "import explorer, sys; explorer.load(sys.argv[1]).encode('a')"
THEIRS = "import gguf, sys; gguf.GGUFReader(sys.argv[1])"
PEAK = "; print(next(line.split()[1] for line in open('/proc/self/status') if 'VmHWM' in line))"


def in_new_process(script: str, path: Path) -> float:
    """Its peak memory in MB."""
    return int(subprocess.check_output([sys.executable, "-c", script + PEAK, path])) / 1000


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        llama = load(makers.path("Llama 3"))
        bare = llama_cpp.convert(Path(folder, "bare.gguf"), llama, "llama-bpe")
        whole = llama_cpp.convert(Path(folder, "whole.gguf"), llama, "llama-bpe", weights=5 * 10**9)
        theirs, ours = (partial(in_new_process, script, whole) for script in (THEIRS, OURS))
        yield Row("`load` Llama 3's GGUF, whole process", *side_by_side(theirs, ours, 3), faster=3)
        peaks = in_new_process(OURS, bare), in_new_process(OURS, whole)
        yield Row("Its memory with 5 GB of weights, against none", *peaks, at_most=1.05, unit="MB")
