"""`tokenizer-explorer prune`."""

from functools import partial
from typing import Any

import click

from explorer import training
from explorer.cli import adapting


@click.command()
@click.option("-s", "--vocab-size", type=int, help="Entries to keep.  [default: all that it needs]")
@adapting.shared_options
def prune(vocab_size: int | None, width: int | None, **shared: Any) -> None:
    """Keep only the entries that a corpus needs.

    Writes what each size costs on held-out text. With -o, it then prunes on all the text, and
    saves the tokenizer with its id_map.json.

    \b
    tokenizer-explorer prune en.txt de.txt -t FacebookAI/xlm-roberta-base -o xlm-r-en-de
    """
    study = partial(training.study_pruning, vocab_size=vocab_size, width=width)
    adapting.run(study, partial(training.prune, vocab_size=vocab_size), vocab_size, **shared)
