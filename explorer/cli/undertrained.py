"""`tokenizer-explorer undertrained`."""

import click

from explorer.cli import options, output
from explorer.cli.excerpts import write_first_rows


@click.command(short_help="Find the tokens that a model was hardly trained on.")
@click.argument("model")
@options.tokenizers_option(required=False)
@options.format_option()
@click.option("--unused", metavar="IDS", help="Ids that training never saw, as in 5,100-200.")
@click.option("--tensor", metavar="NAME", help="The input embedding, if its name does not show it.")
def undertrained(
    model: str, specs: tuple[str, ...], style: str, unused: str | None, tensor: str | None
) -> None:
    """Score each token of MODEL, a Hub id or a folder, by its embedding row.

    Only that matrix is read from the safetensors files. The tokenizer is the model's own unless
    -t names one. The table lists the candidates; csv and json have every token.

    \b
    tokenizer-explorer undertrained openai-community/gpt2
    """
    from explorer.analysis import embeddings
    from explorer.loading import load_all
    from explorer.views import undertrained as views

    if len(specs) > 1:
        raise click.UsageError("Give one tokenizer at most.")
    found = embeddings.find_embeddings(model, load_all(specs)[0] if specs else None, tensor)
    method = embeddings.choose_method(found, found.rows_named(unused or ""))
    output.remark(views.cost(found))
    result = embeddings.score(method)
    if style != "table":
        for line in (result.summary, *result.notes):
            output.remark(line)
        output.write(result.to_frame(), style)
        return
    output.say("\n".join([result.summary, *result.notes, views.CAUTION]))
    table = views.candidates(result)
    table["score"] = table["score"].map("{:.5f}".format)
    write_first_rows(table, "csv and json have all")
