"""Placing ids that a caller brings, for `get_token_offsets`."""

from __future__ import annotations

from itertools import product
from typing import TYPE_CHECKING

from explorer.core.frames import BARE, Frame, fill, with_ends
from explorer.core.placement import Placement, from_exact_bytes
from explorer.core.tokenization import Tokenization, assemble
from explorer.errors import ExplorerError

if TYPE_CHECKING:
    from explorer.core.tokenizer import Tokenizer


def locate(tokenizer: Tokenizer, text: str, ids: list[int]) -> Tokenization:
    """Place `ids` as the tokenizer's own for the text if they are, else by their bytes."""
    frames = dict.fromkeys(
        with_ends(frame, bos, eos)
        for frame, bos, eos in product(
            (BARE[0], tokenizer.frames[0]),
            (None, tokenizer.bos_id),
            (None, tokenizer.eos_id),
        )
    )
    bodies = {frame: body for frame in frames if (body := _inside(frame, ids)) is not None}
    for parse_special in (True, False):
        own = tokenizer.tokenize(text, parse_special=parse_special)
        for frame, body in bodies.items():
            if body == own.ids:
                placement = Placement(body, own.starts, own.ends, own.discarded)
                return assemble(tokenizer.vocabulary, frame, [text], [placement])
    for frame, body in bodies.items():
        if spelled := _spelled(tokenizer, text, body):
            return assemble(tokenizer.vocabulary, frame, [text], [spelled])
    raise ExplorerError(
        f"These ids are not a way for {tokenizer.name} to write this text. "
        "Pass the ids that encode gave for it, or leave tokens out."
    )


def _inside(frame: Frame, ids: list[int]) -> list[int] | None:
    before = frame.index("A")
    body = ids[before : len(ids) - (len(frame) - before - 1)]
    return body if fill(frame, [body], None) == ids else None


def _spelled(tokenizer: Tokenizer, text: str, ids: list[int]) -> Placement | None:
    chunks = [token.bytes for token in tokenizer.vocabulary.lookup(ids)]
    # Most families put a word-start mark before the first word, though no space is there.
    unmarked = [chunk.removeprefix(b" ") for chunk in chunks[:1]] + chunks[1:]
    return from_exact_bytes(ids, chunks, text) or from_exact_bytes(ids, unmarked, text)
