"""A vocabulary with each entry's script, class and length."""

from __future__ import annotations

import threading
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
import pyarrow as pa

from explorer.analysis.scripts import SCRIPTS, Holds, survey
from explorer.core.vocabulary import Vocabulary
from explorer.loading import Spec, load
from explorer.support.text import ints, is_utf8, readable

PARTIAL, SPECIAL = "Partial UTF-8", "Special"
SCRIPT_TYPE = pd.CategoricalDtype(sorted([*SCRIPTS, PARTIAL, SPECIAL]))
CLASSES = (
    *("Word start", "Continuation", "Word end", "Before word end", "Digits", "Punctuation"),
    *("Whitespace", PARTIAL, "Fallback byte", "Other", "Added", SPECIAL),
)

_lock = threading.Lock()
_tables: WeakKeyDictionary[Vocabulary, Table] = WeakKeyDictionary()


def entries(tokenizer: Spec) -> pd.DataFrame:
    """`vocabulary.to_frame()` with `text`, `script`, `class`, `length` and `size` in bytes.

    `length` counts characters without one leading space. Partial UTF-8 has none.
    A tokenizer made of one for each language repeats pieces, so it also gets `language`.
    """
    tokenizer = load(tokenizer)
    frame = table_of(tokenizer).frame.copy(deep=False)
    if found := tokenizer.languages_of(tokenizer.vocabulary.ids):
        frame["language"] = found
    return frame


def table_of(tokenizer: Spec | Vocabulary) -> Table:
    """Built once, and kept as long as the tokenizer is."""
    vocabulary = tokenizer if isinstance(tokenizer, Vocabulary) else load(tokenizer).vocabulary
    with _lock:
        if vocabulary not in _tables:
            _tables[vocabulary] = Table(vocabulary)
        return _tables[vocabulary]


class Table:
    """It must not refer to its vocabulary, or neither would ever be freed."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        frame, data = vocabulary.to_frame(), vocabulary.bytes
        self.raw = pa.array(data, pa.large_binary())
        texts = list(map(readable, data))
        scripts, holds = survey(texts)
        text = pd.Series(texts, dtype="str")
        spaced = text.str.startswith(" ").to_numpy()
        special = frame["kind"].isin(["special", "unknown"]).to_numpy()
        is_byte = (frame["kind"] == "byte").to_numpy()
        partial = is_byte.copy()
        partial[is_byte] = [not is_utf8(data[row]) for row in np.flatnonzero(is_byte)]

        script = pd.Categorical.from_codes(
            SCRIPT_TYPE.categories.get_indexer(SCRIPTS)[scripts], dtype=SCRIPT_TYPE
        )
        script[partial], script[special] = PARTIAL, SPECIAL
        lettered = holds & Holds.LETTER > 0
        tests = {
            SPECIAL: special,
            "Added": frame["added"].to_numpy(),
            PARTIAL: partial,
            "Fallback byte": is_byte,
            "Whitespace": holds == Holds.SPACE,
            "Digits": holds | Holds.SPACE == Holds.SPACE | Holds.DIGIT,
            "Punctuation": holds | Holds.SPACE == Holds.SPACE | Holds.SIGN,
        }
        if "word_end" in frame:
            tests |= {
                "Word end": lettered & frame["word_end"].to_numpy(),
                "Before word end": lettered,
            }
        else:
            tests |= {"Word start": lettered & spaced, "Continuation": lettered}
        classes = np.select([*tests.values()], [*map(CLASSES.index, tests)], CLASSES.index("Other"))
        length = text.str.len().to_numpy()
        length = length - (spaced & (length > 1))

        frame.insert(2, "text", text)
        frame["script"] = script
        frame["class"] = pd.Categorical.from_codes(classes, CLASSES)
        frame["length"] = pd.arrays.IntegerArray(length, partial)
        frame["size"] = ints(list(map(len, data)))
        self.frame = frame

    @cached_property
    def single_bytes(self) -> int:
        """How many of the 256 byte values are entries."""
        return self.frame.loc[self.frame["size"] == 1, "bytes"].nunique()
