"""What vocabularies have in common, by the bytes that their tokens stand for."""

from collections.abc import Collection
from functools import cached_property
from itertools import combinations

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from explorer.analysis.entry_identity import paired_by_piece
from explorer.analysis.vocabulary_table import SPECIAL, entries, table_of
from explorer.core.display import Drawable
from explorer.errors import ExplorerError
from explorer.loading import Spec, Specs, load, load_all

_PAIR_COLUMNS = ["a", "b", "shared", "jaccard", "a_in_b", "b_in_a", "a_size", "b_size"]


def overlap(tokenizers: Specs, *, ignore_space: bool = False) -> pd.DataFrame:
    """A row a pair: `shared` byte strings, `jaccard`, and the share of each that the other has.

    It counts distinct byte strings, without special tokens. CTRL marks word ends, not starts, so
    its `low` and `low@@` are both `b"low"`: compare it with `ignore_space`, which takes a
    leading space off the others' tokens.
    """
    return Overlap(tokenizers, ignore_space=ignore_space).to_frame()


class Overlap(Drawable):
    """Every distinct byte string of some vocabularies, and which of them have it."""

    drawn_by = "overlap"

    def __init__(self, tokenizers: Specs, *, ignore_space: bool = False) -> None:
        self.tokenizers = load_all(tokenizers)
        self.names = [tokenizer.name for tokenizer in self.tokenizers]
        tables = list(map(table_of, self.tokenizers))
        rows = [np.flatnonzero(table.frame["class"] != SPECIAL) for table in tables]
        strings = pa.concat_arrays([t.raw.take(own) for t, own in zip(tables, rows, strict=True)])
        if ignore_space:
            spaced = pc.and_(pc.starts_with(strings, " "), pc.greater(pc.binary_length(strings), 1))
            strings = pc.if_else(spaced, pc.binary_replace_slice(strings, 0, 1, b""), strings)
        encoded = strings.dictionary_encode()
        codes = np.split(
            encoded.indices.to_numpy(), np.cumsum([len(own) for own in rows[:-1]], dtype=int)
        )
        # For each tokenizer and string, the row of its first entry with that string, or -1.
        self._rows = np.full((len(tables), len(encoded.dictionary)), -1, np.int32)
        for found, own_codes, own_rows in zip(self._rows, codes, rows, strict=True):
            found[own_codes[::-1]] = own_rows[::-1]
        self._has = self._rows >= 0

    def __repr__(self) -> str:
        shared = int(self._has.all(0).sum())
        return (
            f"<Overlap of {len(self.names)} vocabularies: {shared:,} byte strings in all of them>"
        )

    def to_frame(self) -> pd.DataFrame:
        """What `overlap` gives."""
        sizes, rows = self._has.sum(1).tolist(), []
        for a, b in combinations(range(len(self.names)), 2):
            shared = int(np.count_nonzero(self._has[a] & self._has[b]))
            wholes = (sizes[a] + sizes[b] - shared, sizes[a], sizes[b])
            shares = (shared / whole if whole else np.nan for whole in wholes)
            rows.append((self.names[a], self.names[b], shared, *shares, sizes[a], sizes[b]))
        return pd.DataFrame(rows, columns=_PAIR_COLUMNS)

    @cached_property
    def intersections(self) -> pd.DataFrame:
        """How many `tokens` are in exactly these `members`, largest first. Each counts once."""
        counts = np.bincount((1 << np.arange(len(self.names))) @ self._has)
        rows = [
            ([name for i, name in enumerate(self.names) if bits >> i & 1], int(counts[bits]))
            for bits in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        ]
        return pd.DataFrame(rows, columns=["members", "tokens"])

    def tokens(self, inside: Collection[str], outside: Collection[str] = ()) -> pd.DataFrame:
        """The strings that all of `inside` have and none of `outside`, with their ids in each."""
        if not inside or not set(self.names).issuperset([*inside, *outside]):
            raise ExplorerError(f"Name at least one, and only these: {', '.join(self.names)}.")
        places = list(map(self.names.index, inside))
        others = list(map(self.names.index, outside))
        chosen = self._has[places].all(0) & ~self._has[others].any(0)
        rows = self._rows[places][:, chosen]
        rows = rows[:, rows[0].argsort()]
        frames = [entries(self.tokenizers[place]) for place in places]
        listed = frames[0][["text", "bytes", "script", "class"]].take(rows[0])
        ids = {
            f"id in {name}": frame["id"].to_numpy()[own]
            for name, frame, own in zip(inside, frames, rows, strict=True)
        }
        return listed.reset_index(drop=True).assign(**ids)


def changes(old: Spec, new: Spec) -> pd.DataFrame:
    """The entries that were `added`, `removed` or `renumbered`, special tokens included."""
    old, new = load(old), load(new)
    sides = [entries(old), entries(new)]
    key = ["piece"] if paired_by_piece(old, new) else ["text", "size", "fallback"]
    if all("word_end" in side for side in sides):
        key.append("word_end")
    sides = [side.assign(fallback=side["class"] == "Fallback byte") for side in sides]
    same = sides[0][["id", *key]].merge(sides[1][["id", *key]])["id"]
    sides = [side.loc[~side["id"].isin(same)] for side in sides]
    # Entries that stand for the same bytes are paired in id order.
    before, after = (side.assign(repeat=side.groupby(key).cumcount()) for side in sides)
    both = before.merge(after, "outer", [*key, "repeat"], suffixes=("_old", "_new"), indicator=True)
    names = {"right_only": "added", "left_only": "removed", "both": "renumbered"}

    def newest(column: str) -> pd.Series:
        return (
            both[column] if column in key else both[f"{column}_new"].fillna(both[f"{column}_old"])
        )

    columns = {
        "change": both["_merge"].cat.rename_categories(names),
        **{column: newest(column) for column in ("text", "piece", "script")},
        "old_id": both["id_old"].astype("Int64"),
        "new_id": both["id_new"].astype("Int64"),
    }
    return pd.DataFrame(columns).sort_values(["new_id", "old_id"], ignore_index=True)
