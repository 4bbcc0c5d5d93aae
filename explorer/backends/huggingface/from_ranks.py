"""A rank file's tokenizer as a `tokenizer.json`, which is how AutoTokenizer can read it."""

from collections.abc import Sequence

import tokenizers

from explorer.backends.common.merging import merges_of
from explorer.backends.huggingface import presets
from explorer.core.frames import Frame
from explorer.core.model import Model
from explorer.core.vocabulary import AddedToken


def converted(
    model: Model, pattern: str, nfc: bool, added: Sequence[AddedToken], frame: Frame
) -> bytes:
    ranks, merges = model.entries, merges_of(model.entries)
    named = {token.id: token for token in added}  # One id may have two names.
    vocab = {**ranks, **{token.piece: token_id for token_id, token in named.items()}}
    library = presets.byte_level_bpe(
        vocab, merges, pattern=pattern, add_prefix_space=False, nfc=nfc
    )
    library.model.ignore_merges = True
    presets.add_names(library, {t.piece: t.special for t in named.values()}, byte_level=True)
    if len(frame) > 1:
        names = [library.id_to_token(part) if isinstance(part, int) else part for part in frame]
        at = frame.index("A")
        presets.set_frame(library, names[:at], names[at + 1 :])
    return tokenizers.Tokenizer.to_str(library).encode()
