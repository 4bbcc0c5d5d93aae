"""Which parts of a text each tokenizer spends its tokens on."""

import numpy as np
import pandas as pd

from explorer.analysis.comparison import Comparison
from explorer.analysis.scripts import SCRIPTS, Holds, survey
from explorer.support.text import code_points

_KINDS = (*SCRIPTS[1:], "Whitespace", "Digits", "Punctuation and symbols", "Other", "Inserted")
_SPACE, _DIGIT, _SIGN, _OTHER, _INSERTED = range(len(SCRIPTS) - 1, len(_KINDS))


def by_script(compared: Comparison) -> pd.DataFrame:
    """A row a script or other kind of character, with its `characters` and each one's tokens.

    A token counts for its first character that is not whitespace. The widest gap comes first.
    """
    alphabet, places = np.unique(code_points(compared.text + " "), return_inverse=True)
    scripts, holds = survey(list(map(chr, alphabet.tolist())))
    tests = [holds == Holds.SPACE, holds == Holds.DIGIT, holds == Holds.SIGN, scripts == 0]
    kinds = np.select(tests, [_SPACE, _DIGIT, _SIGN, _OTHER], scripts.astype(int) - 1)[places]
    solid = np.append(np.flatnonzero(kinds != _SPACE), len(compared.text))

    counts = {}
    for name, cut in compared.tokenizations.items():
        first = solid[solid.searchsorted(cut.starts)]
        own = np.where(first < cut.ends, kinds[first], _SPACE)
        counts[name] = np.bincount(np.where(cut.inserted, _INSERTED, own), minlength=len(_KINDS))
    tokens = pd.DataFrame(counts, index=range(len(_KINDS)))
    characters = np.bincount(kinds[:-1], minlength=len(_KINDS))
    frame = pd.DataFrame({"script": _KINDS, "characters": characters, **counts})
    gaps = (tokens.max(axis=1) - tokens.min(axis=1))[(characters > 0) | tokens.any(axis=1)]
    return frame.loc[gaps.sort_values(ascending=False, kind="stable").index].reset_index(drop=True)
