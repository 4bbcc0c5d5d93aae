"""The options and arguments that name a corpus."""

import shutil
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from explorer.corpus import Corpus, open_corpus
from explorer.corpus.reading.files import CorpusFile
from explorer.corpus.reading.options import FORMATS, UNITS


def reading_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """The options of `Reading`, under its names: take them as `**reading`."""
    options = [
        click.option(
            "--unit",
            type=click.Choice(UNITS),
            help="What a document of a text file is.  "
            "[default: line for several files that run line for line, else file]",
        ),
        click.option(
            "--field",
            metavar="NAME",
            multiple=True,
            default=["text"],
            show_default=True,
            help="The column of a table, or a path such as 'turns[].text'. Repeat for a group each.",
        ),
        click.option(
            "--group-by",
            metavar="NAME",
            multiple=True,
            callback=_one_grouping,
            help="'file', 'all' or a column.  [default: file for files that run line for line, else all]",
        ),
        click.option(
            "--read-as",
            type=click.Choice(FORMATS),
            help="The format of the input.  [default: by extension; text for standard input]",
        ),
        click.option(
            "--quotes/--no-quotes",
            default=None,
            help='Whether " encloses a CSV or TSV cell, or is text.  [default: quotes, unless in doubt]',
        ),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def _one_grouping(context: click.Context, option: Any, names: Sequence[str]) -> str | None:
    """Click would keep the last and say nothing."""
    if len(names) > 1:
        raise click.UsageError("Give --group-by once: it takes one column.")
    return names[0] if names else None


def corpus_from(paths: Sequence[str], **reading: Any) -> Corpus:
    return open_corpus(source_from(paths), **reading)


def source_from(paths: Sequence[str]) -> Any:
    """The files at some paths. `-`, or no path, is standard input; `NAME=PATH` names a group."""
    if sys.stdin is None and (not paths or "-" in paths):
        raise click.UsageError("Standard input is closed. Name some files or folders.")
    if not paths and sys.stdin.isatty():
        raise click.UsageError("Name some files or folders, or pipe text in.")
    groups: dict[str, list[Path | CorpusFile]] = {}
    for path in paths or ["-"]:
        name, equals, rest = path.partition("=")
        named = equals and name and "/" not in name and not Path(path).exists()
        groups.setdefault(name if named else "", []).append(_file(rest if named else path))
    if list(groups) == [""]:
        return groups[""]
    if "" in groups:
        raise click.UsageError("Write every path as NAME=PATH, or none.")
    return groups


def _file(path: str) -> Path | CorpusFile:
    """A pipe is copied to a temporary file, since a corpus may be read twice."""
    if path != "-" and not Path(path).is_fifo():
        return Path(path)
    folder = click.get_current_context().with_resource(tempfile.TemporaryDirectory())
    copy = Path(folder, "input")
    with click.open_file(path, "rb") as pipe, copy.open("wb") as file:
        shutil.copyfileobj(pipe, file)
    return CorpusFile("stdin" if path == "-" else path, copy, copy.stat().st_size)
