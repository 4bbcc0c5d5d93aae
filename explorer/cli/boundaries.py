"""`tokenizer-explorer boundaries`."""

from typing import Any

import click

from explorer.cli import options, output
from explorer.cli.reading import reading_options, source_from
from explorer.cli.results import Wanted, result_options

_WORST_SHOWN = 5


@click.command(short_help="Score cuts against morphemes, code or digits.")
@click.argument("paths", nargs=-1)
@options.tokenizers_option()
@click.option(
    "--against",
    type=click.Choice(["morphemes", "code", "digits"]),
    default="morphemes",
    show_default=True,
    help="What the true boundaries are.",
)
@click.option("--sample", is_flag=True, help="Use the small built-in example instead of files.")
@click.option(
    "--leading-space/--no-leading-space",
    default=True,
    help="Encode each word after a space, as in running text.  [default: leading-space]",
)
@click.option("--language", metavar="NAME", help="Of the code.  [default: by extension]")
@click.option("--exact", is_flag=True, help="Lex all of the code, not a sample.")
@click.option("--seed", default=0, show_default=True, help="For samples and intervals.")
@result_options
@reading_options
def boundaries(
    paths: tuple[str, ...], specs: tuple[str, ...], sample: bool, wanted: Wanted, **given: Any
) -> None:
    """Score where tokenizers cut, by recall and precision.

    For morphemes, give MorphScore's files or a table with the columns word and morphemes. For code
    and digits, give any corpus.

    \b
    tokenizer-explorer boundaries turkish_morph_data.csv -t gpt2 -t FacebookAI/xlm-roberta-base
    tokenizer-explorer boundaries src/ --against code -t gpt-4o
    """
    from explorer.corpus import boundary_sample, score_boundaries

    if sample and paths:
        raise click.UsageError("Give files or --sample, not both.")
    source = boundary_sample(given["against"]) if sample else source_from(paths)
    scores = score_boundaries(source, specs, **given)

    def worst_words() -> None:
        distinct = {name: scores.worst_words(name).drop_duplicates("word") for name in scores.names}
        worst = {name: words.head(_WORST_SHOWN) for name, words in distinct.items()}
        if len(frame := output.stacked(worst).drop(columns="word")):
            output.say("The worst cases, with their true parts and their tokens:")
            output.write(frame, "table")
            output.say("")

    def chart() -> Any:
        from explorer.views.corpus import heat_map

        return heat_map(scores, wanted.first_measure)

    wanted.write(scores, chart, worst_words)
