"""Cutting pre-tokens with a plain `Model`, by the library that runs its algorithm."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from explorer.core.byte_symbols import from_symbols
from explorer.core.model import Model

Cut = Callable[[Sequence[str]], list[list[int]]]
NO_ENTRY = -1


def cutter(model: Model) -> Cut:
    """Words are written as the model writes pieces. What it lacks may come out as `NO_ENTRY`."""
    if model.algorithm == "ranks":
        return _by_ranks(model)
    ids = [*model.entries.values()]
    if model.algorithm == "scored merges":
        from explorer.backends.sentencepiece.processor import bare_bpe

        pieces = list(model.entries)
        encode = bare_bpe(pieces, [model.scores[piece] for piece in pieces]).library.encode
        return lambda words: [
            [ids[i] if i < len(ids) else NO_ENTRY for i in found] for found in encode(list(words))
        ]
    import tokenizers

    from explorer.backends.huggingface.plain import from_model

    if model.algorithm == "unigram":  # The library numbers its pieces from 0.
        unk_id = model.settings.get("unk_id")
        settings = {**model.settings, "unk_id": None if unk_id is None else ids.index(unk_id)}
        places = {piece: place for place, piece in enumerate(model.entries)}
        dense = replace(model, entries=places, settings=settings)
        library = tokenizers.Tokenizer(from_model(dense))
        return lambda words: [
            [ids[i] for i in e.ids] for e in library.encode_batch_fast(list(words))
        ]
    library = tokenizers.Tokenizer(from_model(model))
    return lambda words: [found.ids for found in library.encode_batch_fast(list(words))]


def _by_ranks(model: Model) -> Cut:
    import tiktoken

    ranks = {from_symbols(piece): rank for piece, rank in model.entries.items()}
    library = tiktoken.Encoding("", pat_str=".", mergeable_ranks=ranks, special_tokens={})
    return lambda words: [library._encode_single_piece(from_symbols(word)) for word in words]
