"""`tokenizer-explorer audit`."""

import click

from explorer.cli import options, output
from explorer.views.tables import visible


@click.command(short_help="List what a tokenizer does that you may not expect.")
@options.tokenizers_option()
@options.format_option()
def audit(specs: tuple[str, ...], style: str) -> None:
    """Check tokenizers for lost text, unreachable tokens, stored truncation and more.

    \b
    tokenizer-explorer audit -t HuggingFaceTB/SmolLM2-135M-Instruct
    """
    from explorer.analysis import auditing
    from explorer.loading import load_all

    audits = list(map(auditing.audit, load_all(specs)))
    for found in audits:
        for check, cause in found.skipped.items():
            output.remark(f"{found.name}: could not check {check}: {cause}")
    if style != "table":
        output.write(output.stacked({found.name: found.to_frame() for found in audits}), style)
        return
    for number, found in enumerate(audits):
        output.say(f"\n{found.summary}" if number else found.summary)
        for finding in found.findings:
            output.say(f"\n{finding.severity:8} {finding.title}\n{'':8} {finding.detail}")
            if finding.example:
                output.say(f"{'':8} Example: {visible(finding.example[:100])}")
