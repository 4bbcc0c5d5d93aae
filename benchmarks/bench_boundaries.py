"""`score_boundaries` and `robustness` against the library encoding the same texts.

The library is given its texts ready, so reading, lexing and changing them count against us.
"""

import csv
import os
import random
import sysconfig
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import explorer
from benchmarks.texts import flores_files
from benchmarks.timing import Row, side_by_side
from explorer.corpus import robustness, score_boundaries
from explorer.corpus.changing.changes import CHANGES

NAMES = ("openai-community/gpt2", "FacebookAI/xlm-roberta-base", "o200k_base")
TARGET = 1.5


def encoder(name: str, *, offsets: bool) -> Callable[[list[str]], object]:
    if name == "o200k_base":
        import tiktoken

        encoding = tiktoken.get_encoding(name)
        if offsets:
            return lambda texts: [
                encoding.decode_with_offsets(encoding.encode_ordinary(text)) for text in texts
            ]
        return lambda texts: list(map(encoding.encode_ordinary, texts))
    import tokenizers

    library = tokenizers.Tokenizer.from_pretrained(name)
    if offsets:
        return lambda texts: [
            (each.ids, each.offsets)
            for each in library.encode_batch(texts, add_special_tokens=False)
        ]
    return lambda texts: [e.ids for e in library.encode_batch_fast(texts, add_special_tokens=False)]


def sources() -> Iterator[tuple[str, str, Any, list[str]]]:
    """What is scored, against what, the source, and its texts."""
    folder = Path(os.environ["MORPHSCORE_DIR"])
    tables = (path.read_text(encoding="utf-8").splitlines() for path in folder.glob("*.csv"))
    words = [f" {row['full_word']}" for table in tables for row in csv.DictReader(table)]
    yield f"{len(words):,} words", "morphemes", folder, words
    numbers = random.Random(0).sample(range(10**9), 50_000)
    yield f"{len(numbers):,} numbers", "digits", numbers, [f" {number}" for number in numbers]
    paths = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
    for some in paths[:8], paths:
        texts = [path.read_text(encoding="utf-8") for path in some]
        yield f"{sum(map(len, texts)) / 1e6:.1f} MB of Python", "code", some, texts


def frame(work: Callable[..., Any], *arguments: Any) -> object:
    return work(*arguments).to_frame()


def run() -> Iterator[Row]:
    files = flores_files("dev")
    lines = [line for path in files for line in path.read_text(encoding="utf-8").splitlines()][::3]
    seeds = np.arange(len(lines), dtype=np.uint64)
    forms = [text for change in CHANGES.values() for text in change.apply(lines, seeds)]
    for name in NAMES:
        tokenizer, encode = explorer.load(name), encoder(name, offsets=True)
        for what, against, source, texts in sources():
            ours = partial(frame, score_boundaries, source, tokenizer, against)
            times = side_by_side(partial(encode, texts), ours, 5)
            yield Row(f"`score_boundaries`, {name}, {what}", *times, at_most=TARGET)
        baseline = partial(encoder(name, offsets=False), forms)
        times = side_by_side(baseline, partial(frame, robustness, lines, tokenizer), 3)
        work = f"`robustness`, {name}, {len(CHANGES)} changes of {len(lines):,} sentences"
        yield Row(work, *times, at_most=TARGET)

    tokenizers, encoders = (
        list(map(explorer.load, NAMES)),
        [encoder(n, offsets=True) for n in NAMES],
    )
    what, against, source, texts = next(sources())
    ours = partial(frame, score_boundaries, source, tokenizers, against)
    times = side_by_side(lambda: [encode(texts) for encode in encoders], ours)
    yield Row(f"`score_boundaries`, all {len(NAMES)}, {what}", *times, at_most=TARGET)
