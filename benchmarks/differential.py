"""Compare every fast engine's ids and lost characters with the library's.

The texts are real ones, and every code point in several surroundings.

python -m benchmarks.differential [MEGABYTES [TOKENIZER...]]
"""

import sys
from collections.abc import Iterator
from itertools import islice

import numpy as np

from benchmarks.corpus import shards
from explorer.backends.bulk import BulkEncoder
from explorer.backends.bulk.arrays import Texts
from explorer.corpus import documents
from explorer.loading import load
from tests.corpus.shapes import FAST_SHAPES, tokenizer_of


def batches(megabytes: int) -> Iterator[list[str]]:
    characters = [chr(point) for point in range(sys.maxunicode + 1) if not 0xD800 <= point < 0xE000]
    # Planes 4 to 13 are unassigned, and the last two are for private use.
    used = [c for c in characters if ord(c) >> 16 in (0, 1, 2, 3, 14)]
    for start in range(0, len(used), 10_000):
        yield [f"a{c}b {c}{c} 1{c} !{c}'s e{c}\u0323" for c in used[start : start + 10_000]]
        # An engine may leave a whole word to the library for one of its characters.
        yield [f"{c} é{c} {c}é क{c} {c}क {c}\u093e" for c in used[start : start + 10_000]]
    yield [f"{a}{c * n}{b}" for c in " \n\t-0" for n in range(300) for a, b in ("ab", ("", ""))]
    texts = (text for path in shards(megabytes) for text in documents(path))
    while batch := list(islice(texts, 1000)):
        yield batch


def main(megabytes: str = "100", *names: str) -> None:
    differing = 0
    for name in names or FAST_SHAPES:
        tokenizer = tokenizer_of(name) if name in FAST_SHAPES else load(name)
        encoder, library = BulkEncoder(tokenizer), BulkEncoder(tokenizer, fast=False)
        count, wrong = 0, []
        for batch in batches(int(megabytes)):
            ours, theirs = encoder.encode(Texts(batch)), library.encode(Texts(batch))
            wrong += [
                text
                for row, text in enumerate(batch)
                if not all(
                    np.array_equal(a[row], b[row]) for a, b in zip(ours, theirs, strict=True)
                )
            ]
            count += len(batch)
        examples = [ascii(text[:40]) for text in wrong[:3]]
        print(f"{name}, {encoder.name}: {len(wrong)} of {count:,} differ", *examples, flush=True)
        differing += len(wrong)
    sys.exit(differing > 0)


if __name__ == "__main__":
    main(*sys.argv[1:])
