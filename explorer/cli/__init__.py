"""The `tokenizer-explorer` command."""

import click

from explorer.cli.serve import serve


@click.group(invoke_without_command=True)
@click.option("--port", type=click.IntRange(1, 65535), help="The port to serve the app on.")
@click.option("--headless", is_flag=True, help="Do not open a browser.")
@click.version_option(package_name="tokenizer-explorer")
@click.pass_context
def main(context: click.Context, port: int | None, headless: bool) -> None:
    """See what tokenizers really do. With no command, opens the app."""
    if context.invoked_subcommand is None:
        serve(port, headless)
