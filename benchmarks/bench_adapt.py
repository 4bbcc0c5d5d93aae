"""`extend` against training from nothing, and `prune` against encoding the same text."""

import time
from collections.abc import Iterator
from functools import partial

import tokenizers

from benchmarks.texts import flores_files
from benchmarks.timing import Row, in_new_processes, side_by_side
from explorer import extend, load, prune

NEW_ENTRIES = 16_000
SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def flores() -> list[str]:
    paths = [*flores_files("dev"), *flores_files("devtest")]
    return [line for path in paths for line in path.read_text(encoding="utf-8").splitlines()]


def from_nothing() -> float:
    lines, start = flores(), time.perf_counter()
    tokenizers.ByteLevelBPETokenizer().train_from_iterator(lines, NEW_ENTRIES, show_progress=False)
    return time.perf_counter() - start


def extended() -> float:
    lines, tokenizer, start = flores(), load(SMOL), time.perf_counter()
    extend(tokenizer, lines, NEW_ENTRIES)
    return time.perf_counter() - start


def run() -> Iterator[Row]:
    lines, times = flores(), in_new_processes(from_nothing, extended, rounds=9)
    yield Row(f"`extend` SmolLM2 by {NEW_ENTRIES:,} entries, FLORES", *times, at_most=1.25)
    for name in (SMOL, "FacebookAI/xlm-roberta-base"):
        library = tokenizers.Tokenizer.from_buffer(load(name).files()["tokenizer.json"])
        times = side_by_side(partial(library.encode_batch_fast, lines), partial(prune, name, lines))
        yield Row(f"`prune` {name.partition('/')[2]}, FLORES", *times, at_most=1.5)
