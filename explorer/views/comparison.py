"""A comparison's token counts as a chart, and its round trips as a table."""

from typing import Any

import pandas as pd
from rapidfuzz.distance import Prefix

from explorer.analysis.comparison import Comparison
from explorer.views.palette import INK, short_labels, tokenizer_color

_BEFORE, _SHOWN = 20, 120


def counts_chart(comparison: Comparison) -> Any:
    """A pale bar is that of a tokenizer that lost some text."""
    import altair as alt

    names, frame = list(comparison.tokenizations), comparison.to_frame()
    frame["tokenizer"] = frame["tokenizer"].map(short_labels(names))
    loses = frame["unknown_tokens"] + frame["dropped_characters"] > 0
    frame["label"] = frame["tokens"].map("{:,}".format) + loses.map(
        {True: " (loses text)", False: ""}
    )
    base = alt.Chart(frame.assign(loses=loses)).encode(
        x=alt.X("tokens:Q", title="Tokens"), y=alt.Y("tokenizer:N", sort=None, title=None)
    )
    bars = base.mark_bar().encode(
        color=tokenizer_color(names).legend(None),
        opacity=alt.condition("datum.loses", alt.value(0.45), alt.value(1)),
    )
    return bars + base.mark_text(align="left", dx=4, color=INK).encode(text="label:N")


def round_trips(comparison: Comparison) -> pd.DataFrame:
    """A row a tokenizer: the text and what its ids decode to, about their first difference."""
    labels, text, rows = short_labels(list(comparison.tokenizations)), comparison.text, []
    for tokenizer in comparison.tokenizers:
        if tokenizer.name not in labels:
            continue
        decoded = tokenizer.decode(comparison[tokenizer.name].ids)
        place = None if decoded == text else Prefix.similarity(text, decoded)
        start = max(0, (place or 0) - _BEFORE)
        rows.append(
            {
                "tokenizer": labels[tokenizer.name],
                "result": "The same" if place is None else f"Differs at character {place:,}",
                "text": _excerpt(text, start),
                "decoded": _excerpt(decoded, start),
            }
        )
    return pd.DataFrame(rows)


def _excerpt(text: str, start: int) -> str:
    end = start + _SHOWN
    return ("…" if start else "") + text[start:end] + ("…" if end < len(text) else "")
