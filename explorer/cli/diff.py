"""`tokenizer-explorer diff`."""

import sys
from typing import Any

import click

from explorer.cli import options, output
from explorer.cli.excerpts import write_first_rows
from explorer.cli.reading import corpus_from, reading_options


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
@click.option("--only-texts", is_flag=True, help="Judge on the texts in PATHS and nothing else.")
@click.option("--changes", is_flag=True, help="Write every change in the files, not the texts.")
@reading_options
def diff(
    paths: tuple[str, ...],
    specs: tuple[str, ...],
    style: str,
    by: Any,
    only_texts: bool,
    changes: bool,
    **reading: Any,
) -> None:
    """Compare two tokenizers' files, and what they make of PATHS, of built-in probes, of every
    token's own text, and of texts that are built to expose each change.

    A path of - is standard input. The exit status is 0 if the two are the same, 1 if a text or
    their models differ, and 2 on an error, so this can guard a conversion in CI.

    \b
    tokenizer-explorer diff -t original/ -t converted/tokenizer.json held-out.txt
    """
    from explorer.analysis import diffing
    from explorer.loading import load_all
    from explorer.views import diff as views

    if len(specs) != 2:
        raise click.UsageError("Give two tokenizers, as in -t A -t B.")
    if only_texts and not paths:
        raise click.UsageError("--only-texts needs texts: name some files, or - for a pipe.")
    corpus = corpus_from(paths, **reading) if paths else None
    a, b = load_all(specs)
    found = diffing.diff(a, b, corpus, by=by, only_texts=only_texts)
    if changes or style != "table":
        output.remark(found.summary)
        output.write(found.changes_frame() if changes else found.to_frame(), style)
    else:
        output.say(found.summary)
        write_first_rows(views.differences(found), "csv and json have all")
        write_first_rows(views.changes(found), "--changes lists all")
    sys.exit(0 if found.identical else 1)
