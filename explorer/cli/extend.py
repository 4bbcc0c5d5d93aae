"""`tokenizer-explorer extend`."""

from functools import partial
from typing import Any

import click

from explorer import training
from explorer.cli import adapting


@click.command()
@click.option("-n", "--new", "n_tokens", type=int, required=True, help="New entries, at most.")
@click.option("--lang", metavar="CODE", help="The language that an aggregate tokenizer gains.")
@adapting.shared_options
def extend(n_tokens: int, lang: str | None, width: int | None, **shared: Any) -> None:
    """Add entries to a vocabulary, for text that it cuts badly.

    Writes what each size saves on held-out text. With -o, it then extends on all the text, and
    saves the tokenizer with its id_map.json.

    \b
    tokenizer-explorer extend korean/ -t HuggingFaceTB/SmolLM2-135M-Instruct -n 2000 -o smol-ko
    """
    study = partial(training.study_extension, n_tokens=n_tokens, lang=lang, width=width)
    adapting.run(study, partial(training.extend, n_tokens=n_tokens, lang=lang), None, **shared)
