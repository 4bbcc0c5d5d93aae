"""The command line, as a whole process, against a transformers script that prints the same ids."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.bench_startup import python
from benchmarks.texts import mixed
from benchmarks.timing import Row, side_by_side

REPO = "openai-community/gpt2"
SCRIPT = """
import sys, transformers
tokenizer = transformers.AutoTokenizer.from_pretrained({repo!r})
found = tokenizer(open({path!r}).read(), return_offsets_mapping=True)
for row in zip(found["input_ids"], found.tokens(), found["offset_mapping"]):
    print(*row)
"""


def command(path: Path, style: str) -> None:
    arguments = ["-m", "explorer", "tokenize", "-t", REPO, "--format", style]
    with path.open("rb") as text:
        subprocess.run([sys.executable, *arguments], stdin=text, check=True, capture_output=True)


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        for size in (2_000, 1_000_000):
            (path := Path(folder, "text.txt")).write_text(mixed(size), encoding="utf-8")
            script = partial(python, SCRIPT.format(repo=REPO, path=str(path)))
            for style in "csv", "table", "json":
                times = side_by_side(script, partial(command, path, style), 3)
                work = f"`tokenizer-explorer tokenize`, {style}, {size:,} characters"
                yield Row(work, *times, faster=3 if style == "json" else 2)
