"""`tokenizer-explorer chats`."""

from __future__ import annotations

from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from explorer.cli import options, output
from explorer.cli.reading import corpus_from
from explorer.corpus.reading.options import FORMATS
from explorer.corpus.settings import Settings

if TYPE_CHECKING:
    from explorer.prompts.chat_data.report import ChatReport

_ROWS_A_CAUSE = 5
_TABLES = {"totals": "to_frame", "findings": "findings_frame", "conversations": "conversations"}


@click.command(short_help="Check chat data before a fine-tune.")
@click.argument("paths", nargs=-1)
@options.tokenizers_option()
@options.format_option("parquet")
@click.option(
    "--context", default=Settings.context, show_default=True, help="A length limit, in tokens."
)
@click.option(
    "--chat-template",
    metavar="FILE|NAME",
    help="A Jinja file, the name of one of the tokenizer's templates, ChatML or Plain.  "
    "[default: each tokenizer's own]",
)
@click.option(
    "--list",
    "table",
    type=click.Choice(list(_TABLES)),
    help="Write one whole table.  [default: a summary; in other formats, totals]",
)
@click.option(
    "--show", metavar="[FILE:]LINE", help="Write that row's tokens, with the mask and the cut."
)
@click.option(
    "--field",
    metavar="NAME",
    multiple=True,
    help="The field with the messages. Or repeat it: those of the question, then the answer's.",
)
@click.option("--read-as", type=click.Choice(FORMATS), help="The format of the input.")
@click.option("--quotes/--no-quotes", default=None, help='Whether " encloses a CSV or TSV cell.')
@click.option(
    "--fast/--no-fast", default=True, help="--no-fast uses only each tokenizer's own library."
)
@click.option("--scheduler", metavar="ADDRESS", help="Share the work among a Dask cluster.")
def chats(
    paths: tuple[str, ...],
    specs: tuple[str, ...],
    style: str,
    chat_template: str | None,
    table: str | None,
    show: str | None,
    read_as: str | None,
    quotes: bool | None,
    scheduler: str | None,
    **given: Any,
) -> None:
    """Count what a trainer will see of each conversation, and list the faulty rows by line.

    Reads OpenAI's messages, ShareGPT, and prompt and completion, from files or standard input.

    \b
    tokenizer-explorer chats train.jsonl -t HuggingFaceTB/SmolLM2-135M-Instruct --context 1024
    tokenizer-explorer chats train.jsonl -t gpt2 --chat-template ChatML --list findings
    """
    from explorer.corpus.tallying.sharding import dask_client
    from explorer.loading import load_all
    from explorer.prompts.chat_data.measuring import measure_chats

    source, _, line = (show or "1").rpartition(":")
    if not line.isdecimal():
        raise click.UsageError("--show takes a line, such as 12 or train.jsonl:12.")
    tokenizers, template = load_all(specs), _template(chat_template)
    corpus = corpus_from(paths, read_as=read_as, quotes=quotes)
    with dask_client(scheduler) if scheduler else nullcontext() as executor:
        report = measure_chats(
            corpus, tokenizers, chat_template=template, executor=executor, **given
        )
    if show:
        _write_row(report, source or None, int(line), style)
    elif table or style != "table":
        output.write(getattr(report, _TABLES[table or "totals"])(), style)
    else:
        _write_summary(report)
    options.fail_if_any(report.failures.values())


def _template(value: str | None) -> str | Path | None:
    if value is None or "{" in value:
        return value
    return path if (path := Path(value)).suffix or path.exists() else value


def _write_summary(report: ChatReport) -> None:
    from explorer.views import chat_data as views

    output.say(views.verdict(report) + "\n")
    output.write(views.totals(report), "table")
    rows = views.rows_to_look_at(report)
    if len(first := rows.groupby("cause").head(_ROWS_A_CAUSE)):
        output.say("")
        output.write(first.assign(tokenizer=views.names_of(report, first)), "table")
    if len(first) < len(rows):
        output.say(f"And {len(rows) - len(first):,} more: use --list findings or conversations.")
    engines = [f"{name} by {' and '.join(used)}" for name, used in report.engines.items() if used]
    remarks = [*views.notes(report), f"Encoded: {'; '.join(engines) or 'nothing'}."]
    output.say("\n" + "\n".join(remarks))


def _write_row(report: ChatReport, source: str | None, line: int, style: str) -> None:
    frames = {}
    for name in report.names:
        prompt = report.prompt(line, name, source)
        for warning in prompt.warnings:
            output.remark(f"{name}: {warning}")
        frame = prompt.to_frame()[["id", "piece", "slot", "role", "mask"]]
        frames[name] = frame.assign(cut=frame.index >= report.context)
    output.write(output.stacked(frames), style, exact=("piece",))
