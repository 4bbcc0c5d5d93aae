"""`train` against each library's trainer called directly, and a sweep against separate runs."""

import io
from collections.abc import Callable, Iterator
from functools import partial

import sentencepiece
import tokenizers

import explorer
from benchmarks.texts import flores_files, python_source
from benchmarks.timing import Row, side_by_side
from explorer.training import score, split, sweep

SIZE = 16_000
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
        score(held_out, [explorer.train(texts, "byte-bpe", size)])


def run() -> Iterator[Row]:
    prose = [
        path.read_text(encoding="utf-8") for s in ("dev", "devtest") for path in flores_files(s)
    ]
    lines = [
        line for text in [*prose, *python_source(15)] for line in text.split("\n") if line.strip()
    ]
    megabytes = sum(len(line.encode()) for line in lines) / 1e6
    direct: dict[str, Callable[[list[str]], None]] = {
        "byte-bpe": byte_bpe,
        "wordpiece": wordpiece,
        "sp-bpe": partial(sentencepiece_model, model_type="bpe"),
        "unigram": partial(sentencepiece_model, model_type="unigram"),
    }
    for kind, trainer in direct.items():
        rounds = 1 if kind == "unigram" else 5
        times = side_by_side(
            partial(trainer, lines), partial(explorer.train, lines, kind, SIZE), rounds
        )
        yield Row(f"`train`, {kind}, {megabytes:.0f} MB", *times, at_most=1.15)
    times = side_by_side(partial(separately, lines), partial(sweep, lines, "byte-bpe", SIZES), 1)
    yield Row("A sweep of six BPE sizes, against six trainings and measurements", *times, faster=2)
