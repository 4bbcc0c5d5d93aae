"""A diff as tables."""

from typing import Any

import pandas as pd

from explorer.analysis.diffing import Diff, Difference
from explorer.views.palette import short_labels
from explorer.views.tables import for_display, visible

STAGES = {
    "added tokens": "One matches an added or special token where the other does not.",
    "normalizer": "The two normalise this text differently, before any cut is made.",
    "pre-tokenizer": "The two split this text into different pre-tokens, before the model runs.",
    "vocabulary": "One uses an entry that the other does not have.",
    "model": "Both have these entries, and choose differently: by merges, scores or a setting.",
    "numbering": "The pieces are the same and their ids are not. Compare by pieces to ignore this.",
    "decoder": "The tokens are the same, and the two decode them to different texts.",
    "refusal": "One of the two cannot encode this text.",
}


def parts(diff: Diff) -> list[Any]:
    frames = for_display(differences(diff), exact=("text",)), changes(diff)
    return [diff.summary, *(frame for frame in frames if len(frame))]


def differences(diff: Diff) -> pd.DataFrame:
    rows = [(each.text, each.stage, *_what_differs(each), each.source) for each in diff.differences]
    return pd.DataFrame(rows, columns=["text", "stage", *_headings(diff), "found in"])


def _what_differs(found: Difference) -> tuple[Any, Any]:
    """Each tokenizer's pieces, or its ids or decoded text where only those differ."""
    if found.stage == "decoder":
        return visible(found.a_decoded or ""), visible(found.b_decoded or "")
    if found.a_pieces == found.b_pieces or found.stage == "numbering":
        return found.a_ids, found.b_ids
    return found.a_pieces, found.b_pieces


def changes(diff: Diff) -> pd.DataFrame:
    return diff.changes_frame().rename(columns=dict(zip("ab", _headings(diff), strict=True)))


def _headings(diff: Diff) -> tuple[str, str]:
    labels = short_labels([diff.a, diff.b])
    return f"A: {labels[diff.a]}", f"B: {labels[diff.b]}"
