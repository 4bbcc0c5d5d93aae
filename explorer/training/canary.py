"""The special tokenizer of an aggregate Canary model."""

import io
from collections.abc import Iterable

import sentencepiece

from explorer import assets
from explorer.backends.canary import markers
from explorer.errors import ExplorerError, explained

_FIRST = (markers.NOSPEECH, markers.PAD, markers.EOS, markers.BOS, markers.PNC, markers.NOPNC)


def default_names() -> list[str]:
    """The names from which `build_special_model` makes the 1152 entries of the flash models."""
    return [
        *("startofcontext", "itn", "noitn", "timestamp", "notimestamp", "diarize", "nodiarize"),
        *("spkchange", "audioseparator"),
        *(f"emo:{name}" for name in ("undefined", "neutral", "happy", "sad", "angry")),
        "unklang",
        *assets.read("canary_languages.txt").split(),
        *map(str, range(900)),
        *(f"spk{number}" for number in range(16)),
        *(f"spltoken{number}" for number in range(30)),
    ]


def special_pieces(names: Iterable[str]) -> list[str]:
    """The six markers that every Canary has, then the names as markers, each once.

    >>> special_pieces(["en", "<|de|>", "pnc", "<pad>"])[5:]
    ['<|nopnc|>', '<|en|>', '<|de|>']
    """
    if isinstance(names, str) or not isinstance(names, Iterable):
        raise ExplorerError("The special tokens must be a list of names, such as ['en', 'de'].")
    return list(dict.fromkeys([*_FIRST, *map(_piece, names)]))


def build_special_model(names: Iterable[str] | None = None) -> bytes:
    """A SentencePiece model with `<unk>`, the pieces and `▁`, as NeMo builds it, but in memory."""
    pieces = special_pieces(default_names() if names is None else names)
    model = io.BytesIO()
    with explained("Could not build the special tokenizer", "Check the names."):
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(pieces),
            model_writer=model,
            user_defined_symbols=pieces,
            model_type="unigram",
            vocab_size=len(pieces) + 2,
            hard_vocab_limit=False,
            character_coverage=1.0,
            bos_id=-1,
            eos_id=-1,
            pad_id=-1,
            remove_extra_whitespaces=False,
            minloglevel=2,
        )
    return model.getvalue()


def _piece(name: str) -> str:
    piece = name if name == markers.PAD else markers.wrap(name) if isinstance(name, str) else ""
    if not (markers.MARKER.fullmatch(piece) and piece.isprintable()) or {" ", "▁"} & set(piece):
        raise ExplorerError(
            f"{name!r:.80} cannot name a special token. Give a name without spaces or bars."
        )
    return piece
