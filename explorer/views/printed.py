"""Results as tables for print, before they are written as Markdown, LaTeX or plain text."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pandas as pd

from explorer.corpus.changing.changes import CHANGES
from explorer.corpus.measures import Measure, check_measure
from explorer.corpus.reading.sources import ALL
from explorer.corpus.results import Results
from explorer.errors import ExplorerError
from explorer.views.numbers import LOSSY_MARK, LOSSY_NOTE, columns, number
from explorer.views.palette import short_labels

LAYOUTS = ("wide", "long")
INTERVAL_NOTE = "Brackets hold 95% intervals, by bootstrap."


class Cell(NamedTuple):
    text: str
    is_best: bool = False


@dataclass(frozen=True)
class Table:
    caption: str
    header: list[str]
    rows: list[list[Cell]]
    labels: int
    """How many of the first columns name the row. The others hold figures."""
    column_notes: Mapping[str, str] = field(default_factory=dict)
    """By heading."""

    @classmethod
    def of(cls, caption: str, frame: pd.DataFrame, labels: int) -> "Table":
        rows = [list(map(Cell, row)) for row in frame.to_numpy()]
        return cls(caption, list(frame.columns), rows, labels)

    @property
    def notes(self) -> list[str]:
        """The meaning of each column and mark that needs one."""
        cells = [cell for row in self.rows for cell in row]
        figures = [cell.text for row in self.rows for cell in row[self.labels :]]
        marks = {
            "The best of each row is in bold.": any(cell.is_best for cell in cells),
            INTERVAL_NOTE: any("[" in text for text in figures),
            "A dash stands for no value.": "–" in figures,
            LOSSY_NOTE: any(cell.text.endswith(LOSSY_MARK) for cell in cells),
        }
        of_columns = [note for heading, note in self.column_notes.items() if heading in self.header]
        return [*of_columns, *(note for note, is_used in marks.items() if is_used)]


def tables(
    results: Results, measures: Sequence[str] | None, layout: str, group: str | None = None
) -> list[Table]:
    """`wide` is a table a measure, with tokenizers across. `long` is one, with measures across."""
    if layout not in LAYOUTS:
        raise ExplorerError(f"There is no layout {layout!r}. Use one of: {', '.join(LAYOUTS)}.")
    chosen = chosen_measures(results, measures)
    if layout == "long":
        frame = long_frame(results, chosen, group)
        return [Table.of("Measures by group and tokenizer.", frame, len(results.keys) + 1)]
    return [_wide(results, name, group) for name in chosen]


def chosen_measures(results: Results, measures: Sequence[str] | None) -> list[str]:
    """Those asked for, or else the main ones that have data."""
    frame = results.to_frame()
    if not measures:
        return [name for name in results.main_measures if frame[name].notna().any()]
    asked = [measures] if isinstance(measures, str) else measures
    return [check_measure(name, results.measures) for name in dict.fromkeys(asked)]


def long_frame(
    results: Results, measures: Sequence[str], group: str | None = None, *, numeric: bool = False
) -> pd.DataFrame:
    """A row a group and tokenizer, without the measures that have no data."""
    frame, keys = labelled(results, results.rows_of(group)), list(results.keys)
    order = frame.groupby(keys, sort=False).ngroup()
    frame = frame.loc[order.sort_values(kind="stable").index].reset_index(drop=True)
    marks = frame["lossy"].map({True: f" {LOSSY_MARK}", False: ""})
    labels = {key.title(): frame[key] for key in keys} | {"Tokenizer": frame["tokenizer"] + marks}
    return pd.DataFrame(labels | columns(frame, measures, results.measures, numeric=numeric))


def labelled(results: Results, frame: pd.DataFrame) -> pd.DataFrame:
    """With the names that people read, and a `lossy` column whether or not loss was measured."""
    frame = frame.assign(tokenizer=frame["tokenizer"].map(short_labels(results.names)))
    if "change" in frame:
        frame["change"] = [CHANGES[name].label for name in frame["change"]]
    return frame if "lossy" in frame else frame.assign(lossy=False)


def meaning(results: Results, name: str) -> str:
    """A measure's heading, with what a reader needs beside it."""
    return results.meanings.get(name, results.measures[name].heading)


def _wide(results: Results, name: str, group: str | None) -> Table:
    frame, measure = labelled(results, results.rows_of(group)), results.measures[name]
    keys = [key for key in results.keys if key != "group" or results.groups != [ALL]] or ["group"]
    by_row: dict[tuple[str, ...], list[dict[Any, Any]]] = {}
    for row in frame.to_dict("records"):
        by_row.setdefault(tuple(row[key] for key in keys), []).append(row)
    rows = [[*map(Cell, labels), *_cells(own, name, measure)] for labels, own in by_row.items()]
    better = {"least": " Lower is better.", "most": " Higher is better.", None: ""}[measure.best]
    header = [*map(str.title, keys), *short_labels(results.names).values()]
    return Table(f"{meaning(results, name)}.{better}", header, rows, len(keys))


def _cells(rows: list[dict[Any, Any]], name: str, measure: Measure) -> list[Cell]:
    """Figures that read the same are equally good, and where all do none stands out."""
    texts = [number(measure.style, row[name]) for row in rows]
    misleads = [row["lossy"] and not measure.counts_loss for row in rows]
    sound = [row[name] for row, bad in zip(rows, misleads, strict=True) if not bad]
    sound = [value for value in sound if not math.isnan(value)]
    best = None
    if measure.best and sound and len(set(texts)) > 1:
        best = number(measure.style, min(sound) if measure.best == "least" else max(sound))
    return [
        Cell(text + LOSSY_MARK) if bad and text != "–" else Cell(text, text == best)
        for text, bad in zip(texts, misleads, strict=True)
    ]
