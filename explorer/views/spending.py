"""Why one tokenizer needs more tokens for a text than another, in a sentence."""

import pandas as pd

from explorer.views.palette import short_labels

_MOST_NAMED = 3


def widest_gap(by_script: pd.DataFrame) -> str | None:
    """Between the tokenizers with the most and the fewest tokens, if they differ."""
    tokens = by_script.set_index("script").iloc[:, 1:]
    totals, labels = tokens.sum(), short_labels(list(tokens))
    most, fewest = totals.idxmax(), totals.idxmin()
    if not 0 < totals[fewest] < totals[most]:
        return None
    gaps = (tokens[most] - tokens[fewest]).nlargest(_MOST_NAMED)
    named = ", ".join(f"{script} {gap:+,}" for script, gap in gaps[gaps > 0].items())
    return (
        f"{labels[str(most)]} needs {totals[most] / totals[fewest]:.2f}× the tokens of "
        f"{labels[str(fewest)]}, {totals[most] - totals[fewest]:,} more. The widest gaps: {named}."
    )
