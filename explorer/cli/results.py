"""Writing what `measure`, `boundaries` and `robustness` find: tables, files and a chart."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from explorer.cli import options, output

if TYPE_CHECKING:
    from explorer.corpus.results import Results

_CHART_SUFFIXES = (".pdf", ".svg", ".png")


@dataclass(frozen=True)
class Wanted:
    style: str
    measures: list[str]
    layout: str | None
    chart: Path | None

    @property
    def first_measure(self) -> str | None:
        return next(iter(self.measures), None)

    def write(
        self,
        results: Results,
        chart: Callable[[], Any],
        more: Callable[[], None] = lambda: None,
    ) -> None:
        """`more` writes what a terminal shows between the verdict and the table."""
        from explorer.views import printed, report, report_files

        printed.chosen_measures(results, self.measures)
        if self.style == "table":
            output.say(report.verdict(results) + "\n")
            more()
            self._write_tables(results)
            output.say("\n".join(report.remarks(results)))
        else:
            layout = {"layout": self.layout or "wide"} if self.style in report_files.PRINTED else {}
            written = report_files.FORMATS[self.style][2](results, self.measures, **layout)
            click.echo(written, nl=self.style == "json")
        if self.chart:
            from explorer.views import figures

            figures.save(chart(), self.chart)
        options.fail_if_any(results.failures.values())

    def _write_tables(self, results: Results) -> None:
        import pandas as pd

        from explorer.views import printed

        layout = self.layout or ("wide" if len(results.keys) > 1 else "long")
        for table in printed.tables(results, self.measures, layout):
            if layout == "wide":
                starred = any(cell.is_best for row in table.rows for cell in row)
                output.say(table.caption + (" The best has a star." if starred else ""))
            rows = [
                [f"*{text}" if is_best else text for text, is_best in row] for row in table.rows
            ]
            output.write(pd.DataFrame(rows, columns=table.header), "table")
            output.say("")


def result_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """The options of `Wanted`, passed together as `wanted`."""

    @options.format_option("parquet", "markdown", "latex")
    @click.option(
        "-m",
        "--measures",
        metavar="NAMES",
        multiple=True,
        help="The measures to write, by their names in csv, with commas between.",
    )
    @click.option(
        "--layout",
        type=click.Choice(["wide", "long"]),
        help="wide: a table a measure, with tokenizers across. long: measures across.",
    )
    @click.option(
        "--chart",
        type=click.Path(dir_okay=False, path_type=Path),
        help="Also draw the first measure into a .pdf, .svg or .png file.",
    )
    @wraps(command)
    def run(
        style: str, measures: tuple[str, ...], layout: str | None, chart: Path | None, **rest: Any
    ) -> None:
        if chart and chart.suffix.lower() not in _CHART_SUFFIXES:
            raise click.UsageError(f"The chart's name must end in {', '.join(_CHART_SUFFIXES)}.")
        if chart and not chart.parent.is_dir():  # Before the work, which may take hours.
            raise click.UsageError(f"There is no folder {chart.parent} for the chart.")
        names = ",".join(measures).replace(",", " ").split()
        command(wanted=Wanted(style, names, layout, chart), **rest)

    return run
