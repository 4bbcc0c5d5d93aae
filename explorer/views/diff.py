"""A diff as tables."""

from typing import Any

import pandas as pd

from explorer.analysis.diffing import Diff
from explorer.views.palette import short_labels
from explorer.views.tables import for_display

STAGES = {
    "added tokens": "One matches an added or special token where the other does not.",
    "normalizer": "The two normalise this text differently, before any cut is made.",
    "pre-tokenizer": "The two split this text into different pre-tokens, before the model runs.",
    "vocabulary": "One uses an entry that the other does not have.",
    "model": "Both have these entries, and choose differently: by merges, scores or a tie.",
    "numbering": "The pieces are the same and their ids are not. Compare by pieces to ignore this.",
    "refusal": "One of the two cannot encode this text.",
}


def parts(diff: Diff) -> list[Any]:
    frames = for_display(differences(diff), exact=("text",)), changes(diff)
    return [diff.summary, *(frame for frame in frames if len(frame))]


def differences(diff: Diff) -> pd.DataFrame:
    """With each tokenizer's pieces, or its ids where only those differ."""
    a, b = _headings(diff)
    rows = [
        (
            each.text,
            each.stage,
            *(
                (each.a_ids, each.b_ids)
                if each.a_pieces == each.b_pieces or each.stage == "numbering"
                else (each.a_pieces, each.b_pieces)
            ),
            each.source,
        )
        for each in diff.differences
    ]
    return pd.DataFrame(rows, columns=["text", "stage", a, b, "found in"])


def changes(diff: Diff) -> pd.DataFrame:
    return diff.changes_frame().rename(columns=dict(zip("ab", _headings(diff), strict=True)))


def _headings(diff: Diff) -> tuple[str, str]:
    labels = short_labels([diff.a, diff.b])
    return f"A: {labels[diff.a]}", f"B: {labels[diff.b]}"
