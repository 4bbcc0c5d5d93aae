"""`train` against each library's trainer called directly, and a sweep against separate runs."""

import io
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from statistics import median

import sentencepiece
import tokenizers

from benchmarks.texts import flores_files, python_source
from benchmarks.timing import Row, side_by_side
from explorer.training import score, split, sweep, train

SIZE = 16_000
ROUNDS = {"unigram": 3}
SIZES = (1000, 2000, 4000, 8000, 12_000, 16_000)


def byte_bpe(lines: list[str]) -> None:
    library = tokenizers.ByteLevelBPETokenizer()
    library.train_from_iterator(lines, SIZE, show_progress=False)


def wordpiece(lines: list[str]) -> None:
    library = tokenizers.BertWordPieceTokenizer(lowercase=False)
    library.train_from_iterator(lines, SIZE, limit_alphabet=SIZE, show_progress=False)


def sentencepiece_model(lines: list[str], model_type: str) -> None:
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(lines),
        model_writer=io.BytesIO(),
        model_type=model_type,
        vocab_size=SIZE,
        minloglevel=2,
    )


def separately(lines: list[str]) -> None:
    texts, held_out = split(lines)
    for size in SIZES:
        score(held_out, [train(texts, "byte-bpe", size)])


DIRECT: dict[str, Callable[[list[str]], None]] = {
    "byte-bpe": byte_bpe,
    "wordpiece": wordpiece,
    "sp-bpe": partial(sentencepiece_model, model_type="bpe"),
    "unigram": partial(sentencepiece_model, model_type="unigram"),
}


def corpus() -> list[str]:
    paths = [*flores_files("dev"), *flores_files("devtest")]
    texts = [*(path.read_text(encoding="utf-8") for path in paths), *python_source(15)]
    return [line for text in texts for line in text.split("\n") if line.strip()]


def seconds(work: Callable[[list[str]], object]) -> float:
    lines = corpus()
    start = time.perf_counter()
    work(lines)
    return time.perf_counter() - start


def run() -> Iterator[Row]:
    lines = corpus()
    megabytes = sum(len(line.encode()) for line in lines) / 1e6
    # Each call is the first of its process, as a user's is. A later one finds its memory ready.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for kind, trainer in DIRECT.items():
            rounds = [trainer, partial(train, kind=kind, vocab_size=SIZE)] * ROUNDS.get(kind, 9)
            taken = list(pool.map(seconds, rounds))
            times = median(taken[0::2]), median(taken[1::2])
            yield Row(f"`train`, {kind}, {megabytes:.0f} MB", *times, at_most=1.15)
    times = side_by_side(partial(separately, lines), partial(sweep, lines, "byte-bpe", SIZES), 1)
    yield Row("A sweep of six BPE sizes, against six trainings and measurements", *times, faster=2)
