"""What vocabularies are made of, side by side."""

import numpy as np
import pandas as pd

from explorer.analysis.vocabulary_table import entries, table_of
from explorer.errors import ExplorerError
from explorer.loading import Specs, load_all

LONGEST = 16
"""Tokens of this length and more are counted together."""
TENTHS = 10
BREAKDOWNS = ("script", "class", "length")


def summary(tokenizers: Specs, width: int = 768) -> pd.DataFrame:
    """A row a tokenizer. `parameters` are those of an embedding with a row for each id."""
    if not isinstance(width, (int, np.integer)) or width < 1:
        raise ExplorerError(f"The width is {width!r}. Give a positive whole number, such as 768.")
    rows = []
    for tokenizer in load_all(tokenizers):
        described, vocabulary = tokenizer.describe(), tokenizer.vocabulary
        rows.append(
            {
                "tokenizer": tokenizer.name,
                "algorithm": described["algorithm"],
                "normalizer": described["normalizer"],
                "base": vocabulary.base_size,
                "added": len(vocabulary.added),
                "total": len(vocabulary),
                "highest_id": tokenizer.n_words - 1,
                "gaps": tokenizer.n_words - len(vocabulary),
                "byte_fallback": described["byte_fallback"],
                "single_bytes": table_of(tokenizer).single_bytes,
                "parameters": tokenizer.n_words * int(width),
            }
        )
    return pd.DataFrame(rows)


def groups(frame: pd.DataFrame, by: str) -> pd.Series:
    """The group of each of a vocabulary's `entries`: by `script`, `class` or `length`."""
    if by not in BREAKDOWNS:
        raise ExplorerError(f"Cannot group by {by!r}. Choose one of {', '.join(BREAKDOWNS)}.")
    if by != "length":
        return frame[by]
    labels = [*map(str, range(LONGEST)), f"{LONGEST} or more", "Partial UTF-8"]
    codes = frame["length"].clip(upper=LONGEST).fillna(LONGEST + 1).to_numpy(int)
    return pd.Series(pd.Categorical.from_codes(codes, labels), frame.index)


def tenths(frame: pd.DataFrame) -> np.ndarray:
    """Which tenth of the entries, in id order, each is in."""
    return np.arange(len(frame)) * TENTHS // len(frame)


def breakdown(tokenizers: Specs, by: str = "script") -> pd.DataFrame:
    """A row a `tokenizer` and `group`, with its `tokens` and their `share` of the vocabulary."""
    parts = []
    for tokenizer in load_all(tokenizers):
        counts = groups(entries(tokenizer), by).value_counts(sort=False)
        part = pd.DataFrame({"tokenizer": tokenizer.name, "group": counts.index})
        parts.append(part.assign(tokens=counts.to_numpy(), share=counts.to_numpy() / counts.sum()))
    return pd.concat(parts).query("tokens > 0").reset_index(drop=True)


def scripts_by_id(tokenizers: Specs) -> pd.DataFrame:
    """`breakdown` by script within each `stretch`, a tenth of the entries from `first_id` on."""
    parts = []
    for tokenizer in load_all(tokenizers):
        frame = entries(tokenizer)
        by_stretch = frame.groupby(pd.Series(tenths(frame), name="stretch"))
        bounds = by_stretch["id"].agg(first_id="min", last_id="max", entries="size")
        counts = by_stretch["script"].value_counts(sort=False).rename("tokens").reset_index()
        part = counts.join(bounds, on="stretch").rename(columns={"script": "group"})
        part.insert(0, "tokenizer", tokenizer.name)
        parts.append(part.assign(share=part["tokens"] / part.pop("entries")))
    return pd.concat(parts).query("tokens > 0").reset_index(drop=True)
