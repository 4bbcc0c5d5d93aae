"""Charts of a Canary tokenizer's ids, and of a transcript's times."""

from __future__ import annotations

import re
from itertools import groupby
from typing import Any

import altair as alt
import pandas as pd

from explorer.backends.canary.base import CanaryTokenizer
from explorer.backends.canary.markers import LANGUAGE, SPECIAL_PART, TIMESTAMP
from explorer.prompts.canary.transcript import Transcript
from explorer.views.palette import ACCENT, COLORS, GREY, INK

_MOST_SPANS = 300
_LANE_SECONDS = 6
_KINDS = {
    "language markers": LANGUAGE,
    "timestamps": TIMESTAMP,
    "speakers": re.compile(r"<\|spk\d+\|>"),
    "spare markers": re.compile(r"<\|spltoken\d+\|>"),
}


def parts(transcript: Transcript) -> list[Any]:
    prompt = ", ".join(f"{slot} = {value}" for slot, value in transcript.prompt.items() if value)
    shown: list[Any] = [f"Prompt: {prompt}" if prompt else "No prompt.", transcript.text]
    if transcript.is_timed:
        shown.append(timeline(transcript))
    return [*shown, transcript.to_frame()]


def timeline(transcript: Transcript) -> alt.LayerChart:
    """Each timed word as a bar over seconds. A long transcript steps down so that words fit."""
    timed = [w for w in transcript.words if w.start is not None and w.end is not None]
    runs = groupby(timed, lambda word: (word.start, word.end))
    rows = [(" ".join(word.word for word in run), *times) for times, run in runs]
    data = pd.DataFrame(rows[:_MOST_SPANS], columns=["words", "start", "end"])
    lanes = min(8, 1 + int(max(data["end"], default=0) // _LANE_SECONDS))
    data = data.assign(lane=data.index % lanes, middle=(data["start"] + data["end"]) / 2)
    cut = (
        f" (the first {_MOST_SPANS} of {len(rows):,} stretches)" if len(rows) > _MOST_SPANS else ""
    )
    base = alt.Chart(data).encode(y=alt.Y("lane:O", axis=None), tooltip=["words", "start", "end"])
    bars = base.mark_bar(color=ACCENT, height=14, cornerRadius=3, yOffset=9, stroke=GREY).encode(
        x=alt.X("start:Q", title=f"Seconds{cut}", axis=alt.Axis(grid=True, tickCount=10)),
        x2="end:Q",
    )
    labels = base.mark_text(dy=-9, fontSize=14, fontWeight=600, color=INK, limit=300).encode(
        x="middle:Q", text="words:N"
    )
    return (bars + labels).properties(height=alt.Step(44))


def id_ranges(tokenizer: CanaryTokenizer) -> pd.DataFrame:
    """A row a run of ids of one kind: `part`, `holds`, `first`, `last` and `size`."""
    ids, pieces = tokenizer.vocabulary.ids, tokenizer.vocabulary.pieces
    owners = tokenizer.languages_of(ids) or ["unified"] * len(ids)

    def holds(token_id: int) -> tuple[str, str]:
        piece, owner = pieces[token_id], owners[token_id]
        if piece in tokenizer.marker_ids:
            kinds = (name for name, pattern in _KINDS.items() if pattern.fullmatch(piece))
            return owner, next(kinds, "control markers")
        is_control = owner == SPECIAL_PART or (owner == "unified" and token_id == tokenizer.unk_id)
        return owner, "control markers" if is_control else "text"

    runs = ((kind, list(run)) for kind, run in groupby(ids, holds))
    rows = [(*kind, run[0], run[-1], len(run)) for kind, run in runs]
    return pd.DataFrame(rows, columns=["part", "holds", "first", "last", "size"])


def id_range_chart(tokenizer: CanaryTokenizer) -> alt.LayerChart:
    """The ids of each sub-tokenizer, or of each kind of entry in a unified tokenizer."""
    data = id_ranges(tokenizer)
    row = "part" if tokenizer.offsets else "holds"
    order = list(dict.fromkeys(data[row]))
    data = data.assign(end=data["last"] + 1)
    totals = data.groupby(row, as_index=False).agg(
        first=("first", "min"), end=("end", "max"), size=("size", "sum")
    )
    totals["label"] = [
        f"{first:,} to {end - 1:,}" if end - first == size else f"{size:,} ids"
        for first, end, size in totals[["first", "end", "size"]].to_numpy().tolist()
    ]
    y = alt.Y(f"{row}:N", sort=order, title=None, axis=alt.Axis(labelLimit=160))
    scale = alt.Scale(domain=[0, tokenizer.n_words * 1.25], nice=False)
    kinds = list(dict.fromkeys(data["holds"]))
    legend = alt.Legend(orient="top", title=None, columns=3) if tokenizer.offsets else None
    shades = alt.Scale(domain=kinds, range=list(COLORS))
    bars = (
        alt.Chart(data)
        .mark_bar(height=18, minBandSize=2)
        .encode(
            x=alt.X("first:Q", title="Id", scale=scale).axis(tickCount=8),
            x2="end:Q",
            y=y,
            color=alt.Color("holds:N", scale=shades, legend=legend),
            tooltip=["part", "holds", "first", "last", "size"],
        )
    )
    labels = alt.Chart(totals).mark_text(align="left", dx=6, color=INK, fontSize=12)
    return (bars + labels.encode(x="end:Q", y=y, text="label:N")).properties(height=alt.Step(32))
