"""`extend` against training from nothing, and `prune` against encoding the same text."""

from collections.abc import Iterator
from functools import partial

import tokenizers

from benchmarks.texts import flores_files
from benchmarks.timing import Row, side_by_side
from explorer import extend, load, prune

NEW_ENTRIES = 16_000
SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def from_nothing(lines: list[str]) -> None:
    tokenizers.ByteLevelBPETokenizer().train_from_iterator(lines, NEW_ENTRIES, show_progress=False)


def run() -> Iterator[Row]:
    paths = [*flores_files("dev"), *flores_files("devtest")]
    lines = [line for path in paths for line in path.read_text(encoding="utf-8").splitlines()]
    times = side_by_side(partial(from_nothing, lines), partial(extend, SMOL, lines, NEW_ENTRIES))
    yield Row(f"`extend` SmolLM2 by {NEW_ENTRIES:,} entries, FLORES", *times, at_most=1.25)
    for name in (SMOL, "FacebookAI/xlm-roberta-base"):
        library = tokenizers.Tokenizer.from_buffer(load(name).files()["tokenizer.json"])
        times = side_by_side(partial(library.encode_batch_fast, lines), partial(prune, name, lines))
        yield Row(f"`prune` {name.partition('/')[2]}, FLORES", *times, at_most=1.5)
