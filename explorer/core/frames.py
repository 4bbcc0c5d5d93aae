"""The tokens that go around a text or a pair, and truncation that keeps them."""

from collections.abc import Sequence
from numbers import Integral
from typing import Literal, TypeAlias

from explorer.errors import ExplorerError

Frame: TypeAlias = tuple[int | Literal["A", "B"], ...]
"""Ids, with "A" for the text and "B" for its pair. BERT's is `(101, "A", 102)`."""

BARE: tuple[Frame, Frame] = (("A",), ("A", "B"))


def with_ends(frame: Frame, bos_id: int | None, eos_id: int | None) -> Frame:
    """Add BOS and EOS on the sides where the frame has no token of its own."""
    if bos_id is not None and isinstance(frame[0], str):
        frame = (bos_id, *frame)
    if eos_id is not None and isinstance(frame[-1], str):
        frame = (*frame, eos_id)
    return frame


def fill(frame: Frame, bodies: Sequence[list[int]], max_length: int | None) -> list[int]:
    kept = kept_lengths(frame, [len(body) for body in bodies], max_length)
    ids: list[int] = []
    for part in frame:
        ids += [part] if isinstance(part, int) else bodies[part == "B"][: kept[part == "B"]]
    return ids


def kept_lengths(frame: Frame, lengths: list[int], max_length: int | None) -> list[int]:
    """How many tokens each text keeps. Of a pair, the longer gives way first."""
    if max_length is None:
        return lengths
    overhead = sum(isinstance(part, int) for part in frame)
    is_whole = isinstance(max_length, (int, Integral)) and not isinstance(max_length, bool)
    if not is_whole or max_length < overhead:
        raise ExplorerError(
            f"max_length is {max_length!r}, and the added tokens alone take {overhead}. "
            f"Give a whole number of at least {overhead}."
        )
    room = max_length - overhead
    if len(lengths) == 1:
        return [min(lengths[0], room)]
    shorter = min(*lengths, room // 2)
    longer = min(max(lengths), room - shorter)
    return [longer, shorter] if lengths[0] > lengths[1] else [shorter, longer]
