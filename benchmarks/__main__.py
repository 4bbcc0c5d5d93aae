"""Run every `bench_*` module, or those named, and print a Markdown table."""

import sys
from importlib import import_module
from pathlib import Path

names = [path.stem.removeprefix("bench_") for path in sorted(Path(__file__).parent.glob("bench_*"))]
print("| Work | Baseline | Ours | Result | Target |\n|---|---|---|---|---|")
for name in sys.argv[1:] or names:
    for row in import_module(f"benchmarks.bench_{name}").run():
        print(row, flush=True)
