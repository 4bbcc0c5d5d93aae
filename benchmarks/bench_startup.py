"""A new process to its first tokens, with the files cached, against AutoTokenizer."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial

from benchmarks.timing import Row, side_by_side
from explorer.loading.catalogue import DEFAULTS


def python(script: str) -> None:
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)


def run() -> Iterator[Row]:
    for repo in DEFAULTS:
        theirs = f"import transformers; transformers.AutoTokenizer.from_pretrained({repo!r})('Hi')"
        ours = f"import explorer; explorer.load({repo!r}).encode('Hi')"
        # Both end at once, since tearing a process down comes after its first tokens.
        runs = [partial(python, f"{script}; import os; os._exit(0)") for script in (theirs, ours)]
        side_by_side(runs[0], runs[1], 1)  # Fills both caches.
        yield Row(
            f"New process to first tokens, {repo}", *side_by_side(runs[0], runs[1], 5), faster=4
        )
