"""Results as files. Each says which tokenizers, libraries and settings produced it.

They take what `measure`, `score_boundaries` or `robustness` gives. `measures` and `group` choose
a part of it.
"""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from explorer.corpus.report import Report
from explorer.corpus.results import Results
from explorer.errors import ExplorerError
from explorer.views import latex, printed, tables
from explorer.views import report as shown
from explorer.views.numbers import LOSSY_MARK
from explorer.views.printed import Cell, Table

Measures = Sequence[str] | None
_READING = ("unit", "field", "group_by", "read_as", "quotes")


def to_csv(report: Results, measures: Measures = None, group: str | None = None) -> bytes:
    return tables.to_csv(_traceable(report, measures, group))


def to_json(report: Results, measures: Measures = None, group: str | None = None) -> bytes:
    """A list of rows, as for every table."""
    return tables.to_json(_traceable(report, measures, group))


def to_parquet(report: Results, measures: Measures = None, group: str | None = None) -> bytes:
    return tables.to_parquet(_traceable(report, measures, group))


def to_markdown(
    report: Results, measures: Measures = None, group: str | None = None, layout: str = "wide"
) -> bytes:
    def escaped(text: str) -> str:
        return re.sub(r"[\\`*_<>|&$~#!]|\](?=[(\[:])", r"\\\g<0>", _one_line(text))

    def cell(each: Cell) -> str:
        return f"**{escaped(each.text)}**" if each.is_best else escaped(each.text)

    def written(table: Table) -> str:
        rule = ["---" if column < table.labels else "--:" for column in range(len(table.header))]
        rows = [map(escaped, table.header), rule, *(map(cell, row) for row in table.rows)]
        caption = escaped(" ".join([table.caption, *table.notes]))
        return "\n".join([caption, "", *(f"| {' | '.join(row)} |" for row in rows)])

    facts = "\n".join(f"- {escaped(line)}" for line in _facts(report))
    blocks = [
        escaped(shown.verdict(report, group)),
        *map(written, _tables(report, measures, group, layout)),
        facts,
    ]
    return ("\n\n".join(blocks) + "\n").encode()


def to_latex(
    report: Results, measures: Measures = None, group: str | None = None, layout: str = "wide"
) -> bytes:
    facts = _facts(report)
    remarks = [r"Needs \usepackage{booktabs}.", shown.verdict(report, group), *facts]
    comments = "\n".join(f"% {_one_line(line)}" for line in remarks)
    return f"{comments}\n\n{latex.to_latex(_tables(report, measures, group, layout))}\n".encode()


FORMATS: dict[str, tuple[str, str, Callable[..., bytes]]] = {
    "csv": ("CSV", "csv", to_csv),
    "json": ("JSON", "json", to_json),
    "parquet": ("Parquet", "parquet", to_parquet),
    "markdown": ("Markdown", "md", to_markdown),
    "latex": ("LaTeX", "tex", to_latex),
}
"""The label, the extension and the writer."""
PRINTED = ("markdown", "latex")
"""The formats that have a layout."""


def _provenance(report: Results) -> dict[str, Any]:
    if not isinstance(report, Results):
        raise ExplorerError(
            f"This takes what measure, score_boundaries or robustness gives, not a "
            f"{type(report).__name__}. Another result's to_frame() has pandas' writers."
        )
    return report.provenance()


def _traceable(report: Results, measures: Measures, group: str | None) -> pd.DataFrame:
    """Every row carries its origin, so that it survives filtering and joining."""
    provenance, frame = _provenance(report), report.rows_of(group)
    origins = pd.DataFrame(provenance["tokenizers"]).set_index("name")
    origins["options"] = origins["options"].map(_compact)
    if measures:
        others = report.measures.keys() - printed.chosen_measures(report, measures)
        frame = frame[[c for c in frame.columns if re.sub("_(low|high)$", "", c) not in others]]
    elif isinstance(report, Report):
        origins = report.ranking().set_index("tokenizer").filter(like="gini").join(origins)
    return frame.join(origins, on="tokenizer").assign(
        versions=_compact(provenance["versions"]),
        settings=_compact(_settings(report)),
        notes=" ".join([*report.notes, *report.failures.values()]),
    )


def _settings(report: Results) -> dict[str, object]:
    provenance = report.provenance()
    corpus = provenance.get("corpus", {})
    return {key: corpus[key] for key in _READING if key in corpus} | provenance["settings"]


def _tables(report: Results, measures: Measures, group: str | None, layout: str) -> list[Table]:
    """The ranking comes first, unless measures were chosen."""
    found = printed.tables(report, measures, layout, group)
    if measures or not isinstance(report, Report):
        return found
    ranking = shown.ranking(report, group)
    if layout == "wide":  # Like the other wide tables, it has no intervals.
        ranking = ranking.assign(
            **{c: ranking[c].str.partition(" [")[0] for c in ranking.columns[2:]}
        )
    ranking.loc[ranking["Rank"] == "–", "Tokenizer"] += LOSSY_MARK
    caption = f"Tokenizers by the tokens needed for {group or 'all the text'}."
    return [replace(Table.of(caption, ranking, 2), column_notes=shown.RANKING_NOTES), *found]


def _facts(report: Results) -> list[str]:
    provenance = _provenance(report)
    return [
        *report.notes,
        *report.failures.values(),
        *(
            f"Tokenizer {each['name']}: {each['source']}, SHA-256 {each['sha256'] or 'none'}, "
            f"options {_compact(each['options'])}, ids from {each['engine']}."
            for each in provenance["tokenizers"]
        ),
        f"Versions: {', '.join(map(' '.join, provenance['versions'].items()))}.",
        f"Settings: {', '.join(f'{key}={value}' for key, value in _settings(report).items())}.",
    ]


def _compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)


def _one_line(text: str) -> str:
    return " ".join(text.split())
