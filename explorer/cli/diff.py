"""`tokenizer-explorer diff`."""

import sys
from collections.abc import Iterable, Iterator
from typing import Any

import click

from explorer.cli import options, output
from explorer.support.progress import Progress, progress_bar

_SHOWN = 20


@click.command(short_help="Find texts on which two tokenizers differ.")
@click.argument("paths", nargs=-1)
@options.tokenizers_option()
@options.format_option()
@click.option(
    "--by",
    type=click.Choice(["ids", "pieces"]),
    default="ids",
    show_default=True,
    help="Comparing pieces ignores renumbering.",
)
@options.reading_options
def diff(
    paths: tuple[str, ...], specs: tuple[str, ...], style: str, by: Any, **reading: Any
) -> None:
    """Compare two tokenizers on built-in probes, on every token's own text, and on PATHS.

    A path of - is standard input. The exit status is 0 if they agree on everything, 1 if they
    differ and 2 on an error, so this can guard a conversion in CI.

    \b
    tokenizer-explorer diff -t original/ -t converted/tokenizer.json held-out.txt
    """
    from explorer.analysis import diffing
    from explorer.views import diff as views

    if len(specs) != 2:
        raise click.UsageError("Give two tokenizers, as in -t A -t B.")
    corpus = options.corpus_from(paths, **reading) if paths else None
    with progress_bar("Comparing", " texts") as show:
        found = diffing.diff(specs[0], specs[1], corpus and _counted(corpus, show), by=by)
    if style != "table":
        output.remark(found.summary)
        output.write(found.to_frame(), style)
    else:
        output.say(found.summary)
        for frame in views.differences(found), views.changes(found):
            if len(frame):
                output.say("")
                output.write(frame.head(_SHOWN), style, exact=("text",))
        if len(found.differences) > _SHOWN:
            output.say(
                f"\nThe first {_SHOWN} of {len(found.differences):,}; csv and json have all."
            )
    sys.exit(0 if found.identical else 1)


def _counted(texts: Iterable[str], show: Progress) -> Iterator[str]:
    for done, text in enumerate(texts):
        show(done, None)
        yield text
