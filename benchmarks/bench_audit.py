"""`audit` and `diff` against encoding the vocabulary, and explaining a token of a long text."""

from collections.abc import Iterator

import tokenizers

import explorer
from benchmarks.texts import mixed
from benchmarks.timing import Row, side_by_side
from explorer.analysis.trace_focus import focus


def diff_row() -> Row:
    one, other = (explorer.load(name) for name in ("openai-community/gpt2", "r50k_base"))
    texts = [data.decode(errors="ignore") for data in one.vocabulary.bytes]
    times = side_by_side(
        lambda: one.encode_batch(texts) == other.encode_batch(texts),
        lambda: explorer.diff(one, other),
        3,
    )
    work = "`diff` of gpt2 and `r50k_base`, against both encoding the vocabulary"
    return Row(work, *times, at_most=10)


def run() -> Iterator[Row]:
    tokenizer = explorer.load("FacebookAI/xlm-roberta-base")
    library = tokenizers.Tokenizer.from_buffer(tokenizer.files()["tokenizer.json"])
    texts = [data.decode() for data in tokenizer.vocabulary.bytes]
    # New objects, so that each audit has to read the vocabulary too.
    fresh = [explorer.load(library).renamed(f"copy {number}") for number in range(3)]
    times = side_by_side(
        lambda: [found.ids for found in library.encode_batch_fast(texts, add_special_tokens=False)],
        lambda: explorer.audit(fresh.pop()),
        len(fresh),
    )
    yield Row("`audit`, XLM-R, against one batch of its vocabulary", *times, at_most=3)

    yield diff_row()

    text = mixed(1_000_000)
    cut = tokenizer.tokenize(text)
    times = side_by_side(
        lambda: tokenizer.tokenize(text), lambda: focus(tokenizer, cut, len(cut) // 2), 3
    )
    yield Row("Explaining a token of 1,000,000 characters, against tokenizing them", *times)
