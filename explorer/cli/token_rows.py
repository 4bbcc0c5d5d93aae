"""The rows of `Tokenization.to_frame` as JSON. Going through pandas takes longer than tokenizing."""

import json
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from explorer.core.tokenization import Tokenization
from explorer.core.vocabulary import Token

_ROWS_AT_ONCE = 5000
_written = json.JSONEncoder(ensure_ascii=False).encode


def as_json(cuts: Sequence[Tokenization]) -> Iterator[bytes]:
    """One list, in parts, with the tokenizer first in each row."""
    yield b"["
    for number, rows in enumerate(rows for cut in cuts for rows in _rows(cut)):
        yield b", " + rows if number else rows
    yield b"]\n"


def _rows(cut: Tokenization) -> Iterator[bytes]:
    entries, index = cut.distinct
    forms = np.array([_form(cut.name, entry) for entry in entries], object)[index]
    substrings = list(map(cache(lambda text: _written(text).encode()), cut.substrings))
    inserted = np.array([b"false", b"true"], object)[cut.inserted.astype(int)]
    columns = np.array(substrings, object), cut.starts, cut.ends, *cut.byte_bounds, inserted
    for start in range(0, len(cut), _ROWS_AT_ONCE):
        some = slice(start, start + _ROWS_AT_ONCE)
        values = np.column_stack([column[some] for column in columns])
        yield b", ".join(forms[some]) % tuple(values.ravel().tolist())


def _form(name: str, token: Token) -> bytes:
    """An entry's row, with gaps for what depends on its place."""
    tokenizer, piece = (_written(text).replace("%", "%%") for text in (name, token.piece))
    return (
        f'{{"tokenizer": {tokenizer}, "id": {token.id}, "piece": {piece}, "substring": %s, '
        '"start": %d, "end": %d, "byte_start": %d, "byte_end": %d, '
        f'"bytes": "{token.bytes.hex(" ")}", "kind": "{token.kind}", "inserted": %s}}'
    ).encode()
