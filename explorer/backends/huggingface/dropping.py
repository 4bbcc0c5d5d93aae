"""Spans for a BPE model with no unknown token, which skips the symbols that it lacks."""

import numpy as np
import tokenizers

from explorer.backends.huggingface import stages
from explorer.backends.huggingface.marks import Marks
from explorer.core import fallback
from explorer.core.byte_symbols import BYTE_OF_SYMBOL
from explorer.core.placement import Placement, from_spans
from explorer.support.text import covered, ints

_MISSING = "\0missing\0"


def can_drop(library: tokenizers.Tokenizer, marks: Marks) -> bool:
    model = library.model
    if not isinstance(model, tokenizers.models.BPE) or model.unk_token is not None:
        return False
    if not (marks.byte_level or marks.byte_fallback):
        return True
    needed = BYTE_OF_SYMBOL if marks.byte_level else fallback.PIECES
    return any(model.token_to_id(piece) is None for piece in needed)


class SymbolProbe:
    """The same pipeline with no merges and an unknown token.

    After a skipped symbol the library's offsets are too small for the rest of the word. The probe
    places every symbol rightly, and a real token's span is that of the symbols that it joins.
    """

    def __init__(self, library: tokenizers.Tokenizer, marks: Marks, parse_special: bool) -> None:
        symbols = [
            piece
            for piece in library.get_vocab(with_added_tokens=False)
            if len(marks.bare(piece)) == 1 or (marks.byte_fallback and piece in fallback.BYTES)
        ]
        model = tokenizers.models.BPE(
            {piece: i for i, piece in enumerate([_MISSING, *symbols])},
            [],
            unk_token=_MISSING,
            continuing_subword_prefix=marks.continuation,
            end_of_word_suffix=marks.word_end,
            byte_fallback=marks.byte_fallback,
        )
        self._marks = marks
        self._probe = stages.around(model, library)
        self._probe.encode_special_tokens = not parse_special
        pieces = map(self._probe.id_to_token, range(self._probe.get_vocab_size()))
        self._lengths = ints([len(marks.bare(piece)) for piece in pieces])

    def place(self, ids: list[int], pieces: list[str], text: str) -> Placement:
        encoding = self._probe.encode(text)
        symbols = from_spans(encoding.ids, encoding.offsets)
        symbol_ids = ints(symbols.ids)
        known = symbol_ids != 0
        lost = np.flatnonzero(covered(len(text), symbols.starts[~known], symbols.ends[~known]))
        reached = np.cumsum(self._lengths[symbol_ids[known]])
        lengths = ints([len(self._marks.bare(piece)) for piece in pieces])
        totals = np.cumsum(lengths)
        starts = symbols.starts[known].take(
            reached.searchsorted(totals - lengths, "right"), mode="clip"
        )
        ends = symbols.ends[known].take(reached.searchsorted(totals), mode="clip")
        return Placement(ids, starts, ends, lost)
