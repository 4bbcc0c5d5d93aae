"""A report as files. Each says which tokenizers, libraries and settings produced it."""

import json
import re
from collections.abc import Callable

import pandas as pd

from explorer.corpus.report import Report
from explorer.views import report as shown
from explorer.views import tables

_LATEX = {
    **{mark: f"\\{mark}" for mark in "&%$#_{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}"},
    **{"×": r"$\times$", "†": r"\dag{}", "–": "--", "*": "{*}"},
}


def to_csv(report: Report) -> bytes:
    return tables.to_csv(_traceable(report))


def to_json(report: Report) -> bytes:
    """A list of rows, as for every table."""
    return tables.to_json(_traceable(report))


def to_parquet(report: Report) -> bytes:
    return tables.to_parquet(_traceable(report))


def to_markdown(report: Report) -> bytes:
    def escaped(text: str) -> str:
        return re.sub(r"[\\`*_<>|&$~#!]|\](?=[(\[:])", r"\\\g<0>", _one_line(text))

    def table(frame: pd.DataFrame) -> str:
        rule = ["---", "---", *["--:"] * (frame.shape[1] - 2)]
        rows = [list(map(escaped, row)) for row in (frame.columns, *frame.to_numpy())]
        return "\n".join(f"| {' | '.join(row)} |" for row in (rows[0], rule, *rows[1:]))

    facts = "\n".join(f"- {escaped(line)}" for line in _facts(report))
    blocks = [escaped(shown.verdict(report)), *map(table, _tables(report)), facts]
    return ("\n\n".join(blocks) + "\n").encode()


def to_latex(report: Report) -> bytes:
    def table(frame: pd.DataFrame) -> str:
        head, *body = (
            " & ".join(_one_line(cell).translate(str.maketrans(_LATEX)) for cell in row) + r" \\"
            for row in (frame.columns, *frame.to_numpy())
        )
        begin = f"\\begin{{tabular}}{{ll{'r' * (frame.shape[1] - 2)}}}"
        return "\n".join(
            [begin, r"\toprule", head, r"\midrule", *body, r"\bottomrule", r"\end{tabular}"]
        )

    remarks = [r"Needs \usepackage{booktabs}.", shown.verdict(report), *_facts(report)]
    comments = "\n".join(f"% {_one_line(line)}" for line in remarks)
    return ("\n\n".join([comments, *map(table, _tables(report))]) + "\n").encode()


FORMATS: dict[str, tuple[str, str, Callable[[Report], bytes]]] = {
    "csv": ("CSV", "csv", to_csv),
    "json": ("JSON", "json", to_json),
    "parquet": ("Parquet", "parquet", to_parquet),
    "markdown": ("Markdown", "md", to_markdown),
    "latex": ("LaTeX", "tex", to_latex),
}
"""The label, the extension and the writer."""


def _traceable(report: Report) -> pd.DataFrame:
    """Every row carries its origin, so that it survives filtering and joining."""
    provenance, frame = report.provenance(), report.to_frame()
    origins = pd.DataFrame(provenance["tokenizers"]).set_index("name")
    origins["options"] = origins["options"].map(_compact)
    origins = report.ranking().set_index("tokenizer").filter(like="gini").join(origins)
    return frame.join(origins, on="tokenizer").assign(
        versions=_compact(provenance["versions"]),
        settings=_compact(_settings(report)),
        notes=" ".join([*report.notes, *report.failures.values()]),
    )


def _settings(report: Report) -> dict[str, object]:
    provenance = report.provenance()
    reading = {
        key: provenance["corpus"][key] for key in ("unit", "field", "group_by", "read_as", "quotes")
    }
    return reading | provenance["settings"]


def _tables(report: Report) -> list[pd.DataFrame]:
    return [shown.ranking(report), shown.by_group(report)]


def _facts(report: Report) -> list[str]:
    provenance = report.provenance()
    return [
        *shown.remarks(report),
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
