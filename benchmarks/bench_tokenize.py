"""`tokenize` with spans, against each library's own call with offsets."""

from collections.abc import Callable, Iterator
from functools import partial

import sentencepiece
import tiktoken
import tokenizers

import explorer
from benchmarks.texts import mixed
from benchmarks.timing import Row, side_by_side
from explorer.loading.catalogue import DEFAULTS


def library_call(tokenizer: explorer.Tokenizer) -> Callable[[str], object]:
    files = tokenizer.files()
    if "tokenizer.json" in files:
        library = tokenizers.Tokenizer.from_buffer(files["tokenizer.json"])
        return lambda text: ((found := library.encode(text)).ids, found.offsets)
    if "tokenizer.model" in files:
        processor = sentencepiece.SentencePieceProcessor(model_proto=files["tokenizer.model"])
        return partial(processor.encode, return_type="offset_mapping")
    encoding = tiktoken.get_encoding(tokenizer.name)
    return lambda text: encoding.decode_with_offsets(encoding.encode(text))


def spans(tokenizer: explorer.Tokenizer, text: str) -> object:
    return tokenizer.tokenize(text).spans


def run() -> Iterator[Row]:
    text = mixed(100_000)
    for spec in (*DEFAULTS, "sp:FacebookAI/xlm-roberta-base", "o200k_base"):
        tokenizer = explorer.load(spec)
        times = side_by_side(
            partial(library_call(tokenizer), text), partial(spans, tokenizer, text), 15
        )
        yield Row(f"`tokenize`, 100,000 characters, {spec}", *times, at_most=1.25)
