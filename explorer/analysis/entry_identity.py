"""When an entry of one vocabulary is the same as an entry of another."""

from collections.abc import Hashable, Sequence

from explorer.core.tokenizer import Tokenizer
from explorer.core.vocabulary import Vocabulary

_UNKNOWN = object()


def identities(a: Tokenizer, b: Tokenizer) -> tuple[Sequence[Hashable], Sequence[Hashable]]:
    """For each entry of either, in id order, a value that the same entry has in the other.

    Formats spell one entry differently (`Ġthe`, `▁the`), so it is usually the entry's bytes.
    """
    if paired_by_piece(a, b):
        return _by_piece(a.vocabulary), _by_piece(b.vocabulary)
    return _by_bytes(a.vocabulary), _by_bytes(b.vocabulary)


def paired_by_piece(a: Tokenizer, b: Tokenizer) -> bool:
    """Whether the two write their pieces alike. Bytes would then mislead, if the pipelines differ:

    BERT's `語` stands for `" 語"` once its normaliser stops putting spaces around it.
    """
    one, other = a.vocabulary, b.vocabulary
    if one.pieces == other.pieces:
        return True
    by_piece, by_bytes = (
        len(set(identify(one)).intersection(identify(other))) for identify in (_by_piece, _by_bytes)
    )
    return by_piece > by_bytes and _algorithm(a) == _algorithm(b)


def _algorithm(tokenizer: Tokenizer) -> str | None:
    return tokenizer.model.algorithm if tokenizer.model else None


def _by_piece(vocabulary: Vocabulary) -> Sequence[Hashable]:
    return _with_word_ends(vocabulary.pieces, vocabulary)


def _by_bytes(vocabulary: Vocabulary) -> Sequence[Hashable]:
    entries = zip(vocabulary.bytes, vocabulary.kinds, strict=True)
    return _with_word_ends(
        [_UNKNOWN if k == "unknown" else data for data, k in entries], vocabulary
    )


def _with_word_ends(values: Sequence[Hashable], vocabulary: Vocabulary) -> Sequence[Hashable]:
    if vocabulary.word_ends is None:
        return values
    ends = zip(values, vocabulary.word_ends, strict=True)
    return [(value, "word end") if end else value for value, end in ends]
