"""A comparison's token counts, as the chart that the token view draws beside its text box."""

from typing import Any

import altair as alt

from explorer.analysis.comparison import Comparison
from explorer.views.palette import INK, short_labels, tokenizer_color


def counts_chart(comparison: Comparison) -> Any:
    """A pale bar is that of a tokenizer that lost some text."""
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
