"""Spans for a BPE model with no unknown token, which skips the symbols that it lacks."""

import numpy as np
import tokenizers

from explorer.backends.huggingface import stages
from explorer.backends.huggingface.spelling import BYTE_OF_SYMBOL, Marks
from explorer.placement import Placement, from_spans
from explorer.text import covered, ints

_MISSING = "\0missing\0"


def can_drop(library: tokenizers.Tokenizer, marks: Marks) -> bool:
    model = library.model
    if not isinstance(model, tokenizers.models.BPE) or model.unk_token is not None:
        return False
    fallbacks = (f"<0x{value:02X}>" for value in range(256))
    needed = BYTE_OF_SYMBOL if marks.byte_level else fallbacks if marks.byte_fallback else None
    return needed is None or any(model.token_to_id(piece) is None for piece in needed)


class SymbolProbe:
    """The same pipeline with no merges and an unknown token.

    After a skipped symbol the library's offsets are too small for the rest of the word. The probe
    places every symbol rightly, and a real token's span is that of the symbols that it joins.
    """

    def __init__(self, library: tokenizers.Tokenizer, marks: Marks, parse_special: bool) -> None:
        symbols = [
            piece
            for piece in library.get_vocab(with_added_tokens=False)
            if len(marks.bare(piece)) == 1 or (marks.byte_fallback and piece[:3] == "<0x")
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
