"""`measure` for each family, on a small and a middling corpus, against the family's own batch call.

Each run is the first of a new process, with the tokenizer loaded and the texts in memory. A
figure is the median of three.
"""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

import explorer
from benchmarks.corpus import shards
from benchmarks.texts import flores_files
from benchmarks.timing import Row, in_new_processes
from explorer.corpus import documents
from tests import makers

Encode = Callable[[list[str]], list[list[int]]]


def by_transformers(name: str) -> Encode:
    from transformers import AutoTokenizer

    library = AutoTokenizer.from_pretrained(name)
    return lambda texts: library(texts, add_special_tokens=False, verbose=False)["input_ids"]


def by_tiktoken(name: str) -> Encode:
    import tiktoken

    if name in makers.FILES:
        read: Any = explorer.load(makers.path(name))
        library = tiktoken.Encoding(
            name, pat_str=read.pattern, mergeable_ranks=read.ranks, special_tokens={}
        )
    else:
        library = tiktoken.get_encoding(name)
    return lambda texts: library.encode_ordinary_batch(texts, num_threads=2)


def by_sentencepiece(name: str) -> Encode:
    from sentencepiece import SentencePieceProcessor

    return SentencePieceProcessor(str(makers.path(name))).encode


FAMILIES = {
    "openai-community/gpt2": (by_transformers, 4, 15),
    "o200k_base": (by_tiktoken, 2.5, 5),
    "Llama 3": (by_tiktoken, 2.5, 5),
    "google-bert/bert-base-multilingual-cased": (by_transformers, 2, 5),
    "FacebookAI/xlm-roberta-base": (by_transformers, 2, 4),
    "Mistral 7B": (by_sentencepiece, 1, 3),
}


def corpus(is_small: bool) -> list[str]:
    if not is_small:
        return list(documents(shards(60)))
    paths = [*flores_files("dev"), *flores_files("devtest")]
    return [line for path in paths for line in path.read_text(encoding="utf-8").splitlines()]


def baseline(name: str, is_small: bool) -> float:
    """A sixth of the larger corpus is timed and scaled, since the library has nothing to warm."""
    share = 1 if is_small else 6
    encode, texts = FAMILIES[name][0](name), corpus(is_small)[::share]
    counts: Counter[int] = Counter()
    start = time.perf_counter()
    for first in range(0, len(texts), 1000):
        for ids in encode(texts[first : first + 1000]):
            counts.update(ids)
    return (time.perf_counter() - start) * share


def ours(name: str, is_small: bool) -> float:
    tokenizer = explorer.load(makers.path(name) if name in makers.FILES else name)
    texts = corpus(is_small)
    explorer.measure(["Imports"], "bytes").to_frame()
    start = time.perf_counter()
    explorer.measure(texts, tokenizer).to_frame()
    return time.perf_counter() - start


def run() -> Iterator[Row]:
    for name, (_, small_target, large_target) in FAMILIES.items():
        for is_small, size, target in (
            (True, "FLORES", small_target),
            (False, "60 MB", large_target),
        ):
            theirs, own = in_new_processes(baseline, ours, name, is_small, rounds=3)
            yield Row(f"`measure`, {name}, {size}", theirs, own, faster=target)
