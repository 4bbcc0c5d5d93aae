"""Why one tokenizer needs more tokens for a text than another, in a sentence."""

import pandas as pd

from explorer.analysis.comparison import Comparison
from explorer.views.palette import short_labels

_MOST_NAMED = 3


def widest_gap(compared: Comparison, by_script: pd.DataFrame) -> str | None:
    """Between the costliest and the cheapest of the tokenizers that lose none of the text."""
    whole = [name for name, cut in compared.tokenizations.items() if not cut.lost.any()]
    if not whole:
        return None
    tokens = by_script.set_index("script")[whole]
    totals, labels = tokens.sum(), short_labels(list(compared.tokenizations))
    most, fewest = totals.idxmax(), totals.idxmin()
    if not 0 < totals[fewest] < totals[most]:
        return None
    gaps = (tokens[most] - tokens[fewest]).nlargest(_MOST_NAMED)
    named = ", ".join(f"{script} {gap:+,}" for script, gap in gaps[gaps > 0].items())
    among = "Of those that lose no text, " if len(whole) < len(labels) else ""
    return (
        f"{among}{labels[str(most)]} needs {totals[most] / totals[fewest]:.2f}× the tokens of "
        f"{labels[str(fewest)]}, {totals[most] - totals[fewest]:,} more. The widest gaps: {named}."
    )
