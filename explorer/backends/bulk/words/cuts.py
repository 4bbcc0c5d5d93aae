"""Texts cut into words that a pipeline encodes alike wherever they stand."""

import string
import sys
from functools import cache
from typing import Any, Literal, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex
from numpy.typing import NDArray

from explorer.backends.bulk.arrays import Texts
from explorer.support.rows import Rows
from explorer.support.text import Ints, Mask, code_points

Cut = Literal["before punctuation", "before whitespace", "before a space", "around a space"]
"""Where a pipeline's tokens are sure to end. The first two are for one that discards whitespace,
and the last for one that adds a space to each text."""

_IS_GAP = np.zeros(256, bool)
_IS_GAP[list(f" \n{string.punctuation}".encode())] = True


class Words(NamedTuple):
    distinct: pa.Array
    codes: NDArray
    """Each word's place among the distinct ones."""
    starts: Ints
    """Where each word begins in the texts' bytes."""
    firsts: Ints
    """Each text's first word."""


def split(texts: Texts, cut: Cut) -> Words:
    edges, kept = _edges(texts, cut)
    words, starts = as_arrow(Rows(texts.utf8.values, edges)), edges[:-1]
    if kept is not None:
        words, starts = words.take(as_numbers(kept)), edges[kept]
    coded, firsts = words.dictionary_encode(), starts.searchsorted(texts.utf8.bounds)
    found = Words(coded.dictionary, as_numpy(coded.indices), starts, firsts)
    return _unindented(found) if cut in ("before punctuation", "before whitespace") else found


def _unindented(words: Words) -> Words:
    """Code has each word at many indents. Beyond ASCII, a mark might combine with the space."""
    bare = pc.ascii_ltrim(words.distinct, " \n")
    bare = pc.if_else(pc.string_is_ascii(bare), bare, words.distinct)
    indents = as_numpy(pc.subtract(pc.binary_length(words.distinct), pc.binary_length(bare)))
    coded = bare.dictionary_encode()
    codes = as_numpy(coded.indices).take(words.codes)
    return Words(coded.dictionary, codes, words.starts + indents.take(words.codes), words.firsts)


def _edges(texts: Texts, cut: Cut) -> tuple[Ints, Ints | None]:
    """Where the parts meet, and which of them are words, if not all are."""
    data, bounds = texts.utf8.values, texts.utf8.bounds
    solid = _solid_bytes(texts)
    cuts = np.zeros(len(data) + 1, bool)
    gaps = data[1:] == ord(" ")
    if cut == "before whitespace":
        gaps |= data[1:] == ord("\n")
    elif cut == "before punctuation":
        gaps = _IS_GAP.take(data[1:])
    cuts[1:-1] = gaps & solid[:-1]
    if cut != "around a space":
        cuts[bounds] = True
        return np.flatnonzero(cuts), None
    cuts[:-1] &= np.append(solid[1:], False)[: len(data)]
    cuts[bounds] = cuts[np.maximum(bounds - 1, 0)] = False
    spaces = cuts.copy()
    cuts[1:] |= spaces[:-1]
    cuts[bounds] = True
    edges = np.flatnonzero(cuts)
    return edges, np.flatnonzero(~spaces[edges[:-1]])


def _solid_bytes(texts: Texts) -> Mask:
    """The first and last bytes of characters that no normaliser removes or turns into a space."""
    data = texts.utf8.values
    solid = (data > ord(" ")) & (data != 0x7F)
    starts, points, sizes = texts.wide
    soft = ~_letters_marks_and_numbers().take(points)
    solid[starts[soft]] = solid[starts[soft] + sizes[soft] - 1] = False
    return solid


@cache
def _letters_marks_and_numbers() -> Mask:
    """Within the first plane; words that end in other characters just stay joined to the next."""
    table = np.zeros(sys.maxunicode + 1, bool)
    table[code_points(regex.sub(r"[^\p{L}\p{M}\p{N}]", "", "".join(map(chr, range(2**16)))))] = True
    return table


# `pa.array` would import pandas, which takes longer than a small corpus does.
def as_arrow(utf8: Rows) -> pa.Array:
    buffers = pa.py_buffer(utf8.bounds), pa.py_buffer(utf8.values)
    return pa.LargeStringArray.from_buffers(len(utf8), *buffers)


def as_utf8(strings: pa.Array) -> Rows:
    """Of a whole array, not a slice of one."""
    _, bounds, data = strings.buffers()
    bounds = np.frombuffer(bounds, np.int64, len(strings) + 1)
    return Rows(np.frombuffer(data, np.uint8, bounds[-1]), bounds)


def as_numbers(values: Ints) -> pa.Array:
    return pa.Array.from_buffers(pa.int64(), len(values), [None, pa.py_buffer(values)])


def as_numpy(numbers: pa.Array) -> Any:
    return np.from_dlpack(numbers)
