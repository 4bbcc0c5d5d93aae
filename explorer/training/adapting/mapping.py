"""`id_map`: what resizing a model's embedding needs."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING

from explorer.backends.common.matching import longest_matches
from explorer.backends.plain import NO_ENTRY, cutter
from explorer.core.byte_symbols import to_symbols
from explorer.core.fallback import PIECES
from explorer.core.origin import ID_MAP
from explorer.core.tokenizer import Tokenizer
from explorer.core.vocabulary import Token
from explorer.loading import Spec, load
from explorer.support.text import is_utf8

if TYPE_CHECKING:
    import pandas as pd


def id_map(old: Spec, new: Spec) -> pd.DataFrame:
    """A row for each entry of `new`: its `id`, and `old_ids`, the ids of `old` that spell it.

    An entry that both have gives its one old id.

    >>> id_map("bytes", load("bytes").with_added_tokens(["hi"]))["old_ids"].tolist()[-2:]
    [[257], [104, 105]]
    """
    import pandas as pd

    after = load(new)
    rows = old_ids(load(old), after)
    return pd.DataFrame({"id": after.vocabulary.ids, "old_ids": pd.Series(rows, dtype=object)})


def with_id_map(old: Tokenizer, new: Tokenizer) -> Tokenizer:
    """`new`, whose files then include `id_map.json`: a list with the `old_ids` of each id."""
    by_id = dict(zip(new.vocabulary.ids, old_ids(old, new), strict=True))
    rows = [by_id.get(token_id, []) for token_id in range(new.n_words)]
    return new.with_attachment(ID_MAP, json.dumps(rows, separators=(",", ":")).encode())


def old_ids(old: Tokenizer, new: Tokenizer) -> list[list[int]]:
    before, after = old.vocabulary, new.vocabulary
    by_id = dict(zip(before.ids, zip(before.pieces, before.bytes, strict=True), strict=True))
    same = {entry: token_id for token_id, entry in by_id.items()}
    entries = zip(after.ids, zip(after.pieces, after.bytes, strict=True), strict=True)
    # An aggregate has one piece under several ids.
    found = {i: i if by_id.get(i) == entry else same.get(entry) for i, entry in entries}
    others = after.lookup([token_id for token_id, old_id in found.items() if old_id is None])
    spelled = dict(zip((token.id for token in others), _spelled(old, others), strict=True))
    return [spelled[i] if old_id is None else [old_id] for i, old_id in found.items()]


def _spelled(old: Tokenizer, tokens: Sequence[Token]) -> list[list[int]]:
    """By the model alone: the whole pipeline would put a space before a word's inner part."""
    model, unknown = old.model, [] if old.unk_id is None else [old.unk_id]
    texts = [token.bytes.decode(errors="replace") for token in tokens]
    if not tokens or not model or not (old.can_change_model or old.by_language):
        return old.encode_batch(texts, parse_special=False)
    if model.algorithm == "wordpiece":
        mark = model.continuation

        def matched(token: Token, text: str) -> list[int]:
            inner = mark if token.piece.startswith(mark) or text[:1].isalnum() else ""
            return longest_matches(text.strip(), model.entries.get, mark, unknown[0], inner).ids

        return list(map(matched, tokens, texts))
    if old.byte_level:
        return cutter(model)([to_symbols(token.bytes) for token in tokens])
    cuts = cutter(model)([text.replace(" ", "▁") for text in texts])
    for place, token in enumerate(tokens):
        if not is_utf8(token.bytes):
            cuts[place] = [model.entries.get(PIECES[value], NO_ENTRY) for value in token.bytes]
    return [[i for each in cut for i in (unknown if each == NO_ENTRY else [each])] for cut in cuts]
