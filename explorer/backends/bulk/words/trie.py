"""A vocabulary's pieces as a tree of code points, which is walked from many places at once."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from explorer.support.rows import Rows
from explorer.support.text import Ints

_POINT_BITS = 21
_END = 2**_POINT_BITS - 1  # No piece has it, so no walk goes past it.
_SCRAMBLE = np.int64(0x2545F4914F6CDD1D)
_FREE = 0


class Trie:
    """A hash table of the steps (node, code point). A step's slot is the node that it leads to."""

    def __init__(self, pieces: Rows) -> None:
        """Of two equal pieces, the later counts."""
        self._bits = (len(pieces.values) + 1).bit_length()
        self._steps = np.zeros(2**self._bits, np.int64)
        self._entries = np.zeros(2**self._bits, np.int32)
        rows = np.flatnonzero(pieces.lengths)
        places, nodes = pieces.bounds.take(rows), np.full(len(rows), -1)
        while len(rows):
            nodes = self._insert(_steps(nodes, pieces.values.take(places)))
            places += 1
            whole = places == pieces.bounds[1:].take(rows)
            self._entries[nodes[whole]] = rows[whole] + 1  # 0 is for a node that is no piece.
            going = np.flatnonzero(~whole)
            rows, places, nodes = rows.take(going), places.take(going), nodes.take(going)

    def matches(self, points: NDArray) -> Iterator[tuple[Ints, Ints]]:
        """For each length from 1 up, where a piece of that length begins, and which it is."""
        starts, nodes = np.arange(len(points)), np.full(len(points), -1)
        points = np.append(points, _END)
        while len(starts):
            nodes, found = self._find(_steps(nodes, points.take(starts)))
            starts, nodes, points = starts.take(found), nodes.take(found), points[1:]
            entries = self._entries.take(nodes)
            whole = np.flatnonzero(entries > 0)
            yield starts.take(whole), np.subtract(entries.take(whole), 1, dtype=np.int64)

    def _insert(self, steps: Ints) -> Ints:
        def miss(slots: Ints, steps: Ints) -> NDArray:
            held = self._steps.take(slots)
            self._steps[slots] = np.where(held == _FREE, steps, held)
            return self._steps.take(slots) != steps

        slots = self._homes(steps)
        waiting = np.flatnonzero(miss(slots, steps))
        while len(waiting):
            waiting = waiting[miss(self._move_on(slots, waiting), steps.take(waiting))]
        return slots

    def _find(self, steps: Ints) -> tuple[Ints, Ints]:
        """Each step's slot, and which steps exist."""
        slots = self._homes(steps)
        held = self._steps.take(slots)
        found = held == steps
        waiting = np.flatnonzero((held != _FREE) > found)
        while len(waiting):
            held = self._steps.take(self._move_on(slots, waiting))
            found[waiting] = hit = held == steps.take(waiting)
            waiting = waiting[(held != _FREE) > hit]
        return slots, np.flatnonzero(found)

    def _homes(self, steps: Ints) -> Ints:
        slots = (steps * _SCRAMBLE).view(np.uint64)
        slots >>= np.uint64(64 - self._bits)
        return slots.view(np.int64)

    def _move_on(self, slots: Ints, waiting: Ints) -> Ints:
        slots[waiting] = moved = (slots.take(waiting) + 1) & (len(self._steps) - 1)
        return moved


def _steps(nodes: Ints, points: NDArray) -> Ints:
    """Never `_FREE`. The root is node -1."""
    steps = nodes << _POINT_BITS
    steps += points
    steps += 1
    return steps
