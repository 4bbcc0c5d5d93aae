"""`train`, for every kind."""

import os
from collections.abc import Callable
from dataclasses import fields
from typing import Any

from explorer.core.saving import check_free
from explorer.core.tokenizer import Tokenizer
from explorer.corpus import Corpus, Reading
from explorer.loading import formats
from explorer.loading.files import File
from explorer.support.arguments import as_path
from explorer.support.progress import Progress, reporting
from explorer.training import huggingface, micro, sentencepiece
from explorer.training.aggregate import train_aggregate
from explorer.training.feeding import Feeder, Files
from explorer.training.kinds import check_size, kind_named, settle_options
from explorer.training.records import recorded
from explorer.training.texts import opened, paths_of

TRAINERS: dict[str, Callable[..., Files]] = {
    "byte-bpe": huggingface.byte_bpe,
    "wordpiece": huggingface.wordpiece,
    "sentencepiece-bpe": huggingface.sentencepiece_bpe,
    "sp-bpe": sentencepiece.bpe,
    "unigram": sentencepiece.unigram,
}


def train(
    corpus: Any,
    kind: str = "byte-bpe",
    vocab_size: int | None = None,
    *,
    name: str | None = None,
    save_dir: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    progress: Progress | bool | None = None,
    **options: Any,
) -> Tokenizer:
    """Train a tokenizer on anything that `measure` takes. `canary` takes a corpus a language.

    `vocab_size` is a target: a small corpus gives fewer entries, and `describe()["training"]`
    says how many. The options are those of the kind in `KINDS`, and those of `Reading`.

    >>> train(["low lower lowest"] * 2, vocab_size=258).tokenize("slow").pieces
    ['s', 'low']
    """
    recipe = kind_named(kind)
    size = check_size(recipe.vocab_size if vocab_size is None else vocab_size)
    reading = take_reading(options)
    settled = settle_options(kind, options)
    folder = None if save_dir is None else as_path(save_dir)
    record: dict[str, Any] = {"kind": kind, "asked": size, "options": settled, "notes": []}

    if kind == "micro":
        ready, record["mode"], record["reason"] = micro.find_ready(
            settled, None if overwrite else folder
        )
        if ready:
            tokenizer = _recorded(micro.with_speakers(ready, settled), name or "micro", record)
            if folder:
                micro.keep(tokenizer, folder, overwrite)
            return tokenizer
    if not isinstance(corpus, Corpus):
        reading.setdefault("field", recipe.field)
    if folder:  # Before the work, so that none of it is lost. Opening may use up an iterator.
        check_free(folder, overwrite)
    texts = opened(corpus, **reading)
    if folder:
        check_free(folder, overwrite, paths_of(texts))
    with reporting(progress, "Training") as report:
        feeder = Feeder(texts.size, report, recipe.by_line)
        if kind == "canary":
            tokenizer = train_aggregate(feeder, texts, size, settled)
        elif kind == "micro":
            own_size = size - len(micro.SPEAKERS) * settled["add_speaker_tokens"]
            files = feeder.run(huggingface.micro, map(str.strip, texts), own_size)
            tokenizer = micro.with_speakers(from_files(files), settled)
        else:
            files = feeder.run(TRAINERS[kind], texts, size, settled)
            tokenizer = from_files(files, settled.get("dropout"))

    record |= {"documents": feeder.documents, "bytes": feeder.bytes}
    tokenizer = _recorded(tokenizer, name or f"{kind}-{len(tokenizer.vocabulary)}", record)
    if folder:
        tokenizer.save(folder, overwrite=overwrite)
    return tokenizer


def take_reading(options: dict[str, Any]) -> dict[str, Any]:
    """Remove and return the options that say how to read the corpus."""
    return {
        field.name: options.pop(field.name) for field in fields(Reading) if field.name in options
    }


def from_files(files: Files, dropout: float | None = None) -> Tokenizer:
    """Past the cache: what someone trains is theirs alone."""
    contents = [File(*item) for item in files.items()]
    return formats.read(contents, "trained", "trained", {"dropout": dropout} if dropout else {})


def _recorded(tokenizer: Tokenizer, name: str, record: dict[str, Any]) -> Tokenizer:
    is_short = "documents" in record and len(tokenizer.vocabulary) < record["asked"]
    if is_short and record["kind"] != "canary":
        record["notes"].append(f"The corpus is too small for the {record['asked']:,} asked for.")
    if record["kind"] == "wordpiece":
        record["notes"].append("WordPiece's trainer is not reproducible: save this one to keep it.")
    return recorded(tokenizer, name, record)
