"""Spans in a text whose tokens were cut from its NFC form."""

import unicodedata

import numpy as np
import regex

from explorer.core.placement import Placement

# A character with those after it that can compose with it or be reordered.
_CLUSTER = regex.compile(r"(?s).?[\P{ccc=0}\p{NFC_QC=M}\p{NFC_QC=N}]+")


def uncomposed(placed: Placement, text: str) -> Placement:
    """From spans in the NFC form to spans in `text`. A cluster that changed is covered whole."""
    firsts, ends, done = [], [], 0
    for match in _CLUSTER.finditer(text):
        if (changed := unicodedata.normalize("NFC", match[0])) != match[0]:
            kept = np.arange(done, match.start())
            firsts += [kept, np.full(len(changed), match.start())]
            ends += [kept + 1, np.full(len(changed), done := match.end())]
    rest = np.arange(done, len(text))
    first_of, end_of = np.concatenate([*firsts, rest]), np.concatenate([*ends, rest + 1])
    return Placement(placed.ids, first_of[placed.starts], end_of[placed.ends - 1])
