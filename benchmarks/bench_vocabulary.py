"""XLM-R's vocabulary table and searches of it, against reading its file."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import tokenizers

import explorer
from benchmarks.timing import Row, side_by_side
from explorer.analysis import vocabulary_statistics as statistics
from explorer.analysis.vocabulary_search import search
from explorer.analysis.vocabulary_table import entries

SEARCHES = {"text": "ing", "regex": r"^ \w+ing$", "id": "1000-2000", "bytes": "e0 a4"}


def table_with_statistics(loaded: explorer.Tokenizer) -> None:
    tokenizer = loaded.renamed("unread")  # The copy has read nothing of its vocabulary.
    statistics.summary(tokenizer)
    statistics.scripts_by_id(tokenizer)
    for by in statistics.BREAKDOWNS:
        statistics.breakdown(tokenizer, by)


def click(tokenizer: explorer.Tokenizer) -> object:
    frame = entries(tokenizer)
    return frame[statistics.groups(frame, "script") == "Cyrillic"]


def run() -> Iterator[Row]:
    tokenizer = explorer.load("FacebookAI/xlm-roberta-base")
    with tempfile.TemporaryDirectory() as folder:
        tokenizer.save(folder)
        read = partial(tokenizers.Tokenizer.from_file, str(Path(folder, "tokenizer.json")))
        baseline, ours = side_by_side(read, partial(table_with_statistics, tokenizer), 5)
        yield Row("Vocabulary table with statistics, XLM-R", baseline, ours, at_most=2)
        entries(tokenizer)
        for by, query in SEARCHES.items():
            times = side_by_side(read, partial(search, tokenizer, query, by), 5)
            yield Row(f"Warm search by {by}, XLM-R", *times, at_most=0.1)
        times = side_by_side(read, partial(click, tokenizer), 5)
        yield Row("The tokens of a clicked bar, XLM-R", *times, at_most=0.1)
