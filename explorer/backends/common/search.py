"""Spans for tokens that come without any, found by looking for their bytes in the text."""

from collections.abc import Sequence

from explorer.core.placement import Placement, from_spans
from explorer.support.text import covering_characters


def place_by_search(
    ids: list[int], chunks: Sequence[bytes], text: str, reach: int | None = None
) -> Placement:
    """Find each chunk in turn, at most `reach` bytes a token beyond the last one found.

    Tokens that are not found, having been normalised or being unknown, share the text between
    their neighbours.
    """
    data = text.encode()
    spans: list[tuple[int, int]] = []
    done = missing = 0

    def share(end: int) -> list[tuple[int, int]]:
        between = data[done:end]
        start = end - len(between.lstrip())
        return [(start, start + len(between.strip()))] * missing

    for chunk in chunks:
        limit = len(data) if reach is None else done + reach * min(missing + 1, 16) + len(chunk)
        start = data.find(chunk, done, limit) if chunk else -1
        if start < 0:
            missing += 1
            continue
        if missing:
            spans += share(start)
        done, missing = start + len(chunk), 0
        spans.append((start, done))
    in_bytes = from_spans(ids, spans + share(len(data)))
    return Placement(ids, *covering_characters(data, in_bytes.starts, in_bytes.ends))
