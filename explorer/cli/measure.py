"""`tokenizer-explorer measure`."""

from contextlib import nullcontext
from dataclasses import replace
from typing import Any

import click

from explorer.cli import options, output
from explorer.cli.reading import corpus_from, reading_options
from explorer.cli.results import Wanted, result_options
from explorer.corpus.settings import Settings


@click.command(short_help="Rank tokenizers on a corpus.")
@click.argument("paths", nargs=-1)
@options.tokenizers_option()
@result_options
@reading_options
@click.option("--base", metavar="GROUP", help="What premiums are relative to.  [default: English]")
@click.option(
    "--parallel/--no-parallel",
    default=None,
    help="Whether the groups are translations, line for line.  [default: only if that shows]",
)
@click.option(
    "--context", default=Settings.context, show_default=True, help="A length limit, in tokens."
)
@click.option("--price", type=float, help="The price of a million tokens.")
@click.option("--alpha", default=Settings.alpha, show_default=True, help="The Rényi order.")
@click.option(
    "--exact", is_flag=True, help="Count continued words and round trips on all documents."
)
@click.option("--seed", default=0, show_default=True, help="For samples and intervals.")
@click.option(
    "--fast/--no-fast", default=True, help="--no-fast uses only each tokenizer's own library."
)
@click.option(
    "--scheduler", metavar="ADDRESS", help="Share the files among a Dask cluster's workers."
)
def measure(
    paths: tuple[str, ...],
    specs: tuple[str, ...],
    wanted: Wanted,
    scheduler: str | None,
    **given: Any,
) -> None:
    """Measure tokenizers on files, folders or standard input.

    Reads text, JSON Lines, CSV, TSV, Parquet, Arrow and Excel, also packed or in a zip or tar.
    NAME=PATH puts a path in a group.
    The table has the main measures; csv, json and parquet have them all.

    \b
    tokenizer-explorer measure en.txt de.txt -t gpt-4o -t FacebookAI/xlm-roberta-base
    tokenizer-explorer measure chats.jsonl.gz --field 'turns[].text' --group-by lang -t gpt2
    """
    from explorer.corpus import measuring
    from explorer.corpus.measures import check_measure
    from explorer.corpus.tallying import sharding
    from explorer.loading import load_all
    from explorer.views import report as views

    for name in wanted.measures:
        check_measure(name)
    tokenizers = load_all(specs)
    reading = {key: given.pop(key) for key in ("unit", "field", "group_by", "read_as", "quotes")}
    corpus = corpus_from(paths, parallel=given["parallel"], **reading)
    with sharding.dask_client(scheduler) if scheduler else nullcontext() as executor:
        report = measuring.measure(corpus, tokenizers, executor=executor, **given)

    def ranking() -> None:
        output.write(views.ranking(report), "table")
        output.say("")

    measure = wanted.first_measure

    def chart() -> Any:
        from explorer.views import corpus as charts

        is_by_group = measure or len(report.groups) > 1
        return charts.heat_map(report, measure) if is_by_group else charts.ranking_chart(report)

    if wanted.style == "table" and not wanted.measures and wanted.layout != "wide":
        wanted = replace(wanted, measures=[*views.MAIN, "length_p50", "over_context"])
    wanted.write(report, chart, ranking)
