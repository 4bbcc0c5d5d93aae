"""`tokenizer-explorer tokenize`."""

import sys
from typing import IO, Any

import click

from explorer import limits
from explorer.cli import options, output, token_rows
from explorer.errors import ExplorerError
from explorer.support.text import from_utf8
from explorer.support.wording import counted


@click.command(short_help="Show a text's tokens.")
@click.argument("text", required=False)
@options.tokenizers_option()
@options.format_option()
@click.option("--file", type=click.File("rb"), help="Read the text from a UTF-8 file.")
@click.option("--ids", "only_ids", is_flag=True, help="Write only the ids, a line a tokenizer.")
@click.option("--add-bos", is_flag=True, help="Begin with the BOS token.")
@click.option("--add-eos", is_flag=True, help="End with the EOS token.")
@click.option("--add-special-tokens", is_flag=True, help="Add the tokenizer's own frame.")
@click.option(
    "--parse-special/--no-parse-special",
    default=True,
    help="Whether special tokens' names in the text are those tokens.  [default: parse-special]",
)
def tokenize(
    text: str | None,
    specs: tuple[str, ...],
    style: str,
    file: IO[bytes] | None,
    only_ids: bool,
    **encoding: Any,
) -> None:
    """Tokenize TEXT, a file or standard input, exactly as it is: a last newline counts.

    \b
    tokenizer-explorer tokenize "Hello, world" -t gpt-4o -t google-bert/bert-base-uncased
    printf 'Hello' | tokenizer-explorer tokenize -t gpt2 --ids
    """
    from explorer.loading import load_all

    tokenizers, text = load_all(specs), _text(text, file)
    cuts, failures = [], []
    for tokenizer in tokenizers:
        try:
            cuts.append(tokenizer.tokenize(text, **encoding))
        except ExplorerError as error:
            failures.append(str(error))
    for cut in cuts:
        for warning in cut.warnings:
            output.remark(f"{cut.name}: {warning}")
        if lost := int(cut.lost.sum()):
            output.remark(f"{cut.name}: {counted(lost, 'character')} unknown or dropped.")
    if only_ids:
        for cut in cuts:
            output.say(" ".join(map(str, cut.ids)))
    elif style == "table":
        for number, cut in enumerate(cuts):
            heading = f"{cut.name}: {counted(len(cut), 'token')}"
            output.say(f"\n{heading}" if number else heading)
            columns = ["id", "piece", "substring", "start", "end", "bytes", "kind"]
            output.write(cut.to_frame()[columns], style, exact=("piece", "substring"))
    elif cuts and style == "json":
        for part in token_rows.as_json(cuts):
            click.echo(part, nl=False)
    elif cuts:
        output.write(output.stacked({cut.name: cut.to_frame() for cut in cuts}), style)
    options.fail_if_any(failures)


def _text(text: str | None, file: IO[bytes] | None) -> str:
    if file and text is not None:
        raise click.UsageError("Give a text or --file, not both.")
    if text not in (None, "-"):
        return str(text)
    if not file and (not sys.stdin or (text is None and sys.stdin.isatty())):
        raise click.UsageError("Give a text or --file, or pipe text in.")
    name = file.name if file else "Standard input"
    data = (file or sys.stdin.buffer).read(limits.DOCUMENT_BYTES + 1)
    limits.check(len(data), limits.DOCUMENT_BYTES, name, "bytes or more", "Use measure instead.")
    return from_utf8(data, name)
