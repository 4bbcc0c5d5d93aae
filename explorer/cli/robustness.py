"""`tokenizer-explorer robustness`."""

from typing import Any

import click

from explorer.cli import options
from explorer.cli.reading import corpus_from, reading_options
from explorer.cli.results import Wanted, result_options
from explorer.corpus.changing.changes import CHANGES


@click.command(short_help="See what the same text costs in other forms.")
@click.argument("paths", nargs=-1)
@options.tokenizers_option()
@click.option(
    "--change",
    "changes",
    type=click.Choice(list(CHANGES)),
    multiple=True,
    help="Repeat for more.  [default: all]",
)
@click.option("--seed", default=0, show_default=True, help="For typos and intervals.")
@click.option(
    "--fast/--no-fast", default=True, help="--no-fast uses only each tokenizer's own library."
)
@result_options
@reading_options
def robustness(
    paths: tuple[str, ...],
    specs: tuple[str, ...],
    changes: tuple[str, ...],
    seed: int,
    fast: bool,
    wanted: Wanted,
    **reading: Any,
) -> None:
    """Measure what a corpus costs and loses when decomposed, in another case, with typos, and more.

    \b
    tokenizer-explorer robustness ko.txt -t gpt-4o --change nfd
    """
    from explorer.corpus.changing import counting

    result = counting.robustness(
        corpus_from(paths, **reading), specs, changes=changes, seed=seed, fast=fast
    )

    def chart() -> Any:
        from explorer.views.robustness import changes_chart

        only = changes[0] if len(changes) == 1 else None
        return changes_chart(result, change=only, measure=wanted.first_measure or "token_ratio")

    wanted.write(result, chart)
