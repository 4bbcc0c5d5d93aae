"""Each token's message and place in the loss mask, for one conversation or many at once."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from explorer.backends.bulk.placed import Placed
from explorer.core.tokenizer import Tokenizer
from explorer.prompts.chat.faults import Fault
from explorer.prompts.chat.layout import Layout
from explorer.prompts.chat.messages import Chat
from explorer.support.rows import bounds_of, lengths_of
from explorer.support.text import Ints, Mask
from explorer.support.wording import listed


class Labels(NamedTuple):
    """Columns over the tokens of all the conversations."""

    authors: Ints
    """The index of each token's message, or -1 for the template."""
    mask: Mask
    faults: dict[int, list[Fault]]
    """By conversation: those of its layout, and those that only its tokens show."""


def label(
    tokenizer: Tokenizer, chats: Sequence[Chat], layouts: Sequence[Layout], placed: Placed
) -> Labels:
    # As if the texts stood one after another, so that one search serves them all.
    offsets = bounds_of(lengths_of([layout.text for layout in layouts]) + 1)[:-1]
    shift = np.repeat(offsets, placed.ids.lengths)
    starts = placed.starts.values + shift
    ends = np.maximum(
        placed.ends.values + shift, starts + 1
    )  # A lone word mark goes with its word.
    authors = _owners(starts, ends, offsets, [layout.messages for layout in layouts])
    mask = _owners(starts, ends, offsets, [layout.answers for layout in layouts]) >= 0

    faults = defaultdict(list, {i: [*each.faults] for i, each in enumerate(layouts) if each.faults})
    for row, fault in _token_faults(tokenizer, chats, placed, authors):
        faults[row].append(fault)
    return Labels(authors, mask, faults)


def _owners(starts: Ints, ends: Ints, offsets: Ints, spans: list[tuple[int, ...]]) -> Ints:
    """For each token, the owner of the last span that it reaches into, or -1."""
    flat = np.fromiter(chain.from_iterable(spans), np.int64)
    shift = np.repeat(offsets, lengths_of(spans) // 3)
    owner, start, end = flat[0::3], flat[1::3] + shift, flat[2::3] + shift
    first, last = ends.searchsorted(start, "right"), starts.searchsorted(end)
    kept = np.flatnonzero((end > start) & (last > first))
    kept = kept[np.argsort(first[kept], kind="stable")]
    owner, first, last = owner[kept], first[kept], last[kept]
    last = np.minimum(last, np.append(first[1:], len(starts)))
    edges = np.concatenate([[0], np.column_stack([first, last]).ravel(), [len(starts)]])
    values = np.full(len(edges) - 1, -1)
    values[1::2] = owner
    return np.repeat(values, np.diff(edges))


def _token_faults(
    tokenizer: Tokenizer, chats: Sequence[Chat], placed: Placed, authors: Ints
) -> list[tuple[int, Fault]]:
    ids, found = placed.ids, []
    names = {i: name for name, i in tokenizer.special_tokens.items() if i != tokenizer.unk_id}
    is_special = np.isin(ids.values, list(names))

    typed: dict[int, dict[int, set[str]]] = defaultdict(lambda: defaultdict(set))
    places = np.flatnonzero(is_special & (authors >= 0))
    for row, author, token_id in zip(
        *(each.tolist() for each in (ids.rows_at(places), authors[places], ids.values[places])),
        strict=True,
    ):
        typed[row][author].add(names[token_id])
    for row, by_message in typed.items():
        for author, pieces in by_message.items():
            # A token of the template's that takes up the spaces beside it reaches into a message too.
            written = str(chats[row].messages[author])
            if own := sorted(piece for piece in pieces if piece in written):
                detail = (
                    f"Message {author + 1} holds {listed(own, between=' ')}, which the model "
                    "cannot tell from the template's own special tokens."
                )
                found.append((row, Fault("special token inside", detail)))

    rows = np.flatnonzero(ids.lengths > 1)
    firsts = ids.bounds[rows]
    for row in rows[is_special[firsts] & (ids.values[firsts] == ids.values[firsts + 1])].tolist():
        detail = f"The prompt starts with {names[int(ids[row][0])]} twice."
        found.append((row, Fault("first token doubled", detail)))
    for row in np.flatnonzero(placed.lost).tolist():
        count = placed.lost[row]
        detail = f"Characters that are unknown to {tokenizer.name}, or dropped by it: {count:,}."
        found.append((row, Fault("characters lost", detail)))
    return found
