"""Matching added tokens, for families whose library does not."""

import re
from collections.abc import Callable, Iterator, Mapping

from explorer.placement import Placement, from_spans, joined


def place_around(
    text: str, added: Mapping[str, int], place: Callable[[str], Placement]
) -> Placement:
    """Take out the names in `added`, longest first, and `place` each stretch between them."""
    if not added:
        return place(text)

    def parts() -> Iterator[Placement]:
        done = 0
        for match in re.finditer("|".join(map(re.escape, sorted(added, key=len)[::-1])), text):
            yield place(text[done : match.start()]).moved(done)
            yield from_spans([added[match[0]]], [match.span()])
            done = match.end()
        yield place(text[done:]).moved(done)

    return joined(parts())
