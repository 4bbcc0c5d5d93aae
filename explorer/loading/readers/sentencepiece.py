"""SentencePiece's `.model` files."""

from explorer.backends.sentencepiece import SentencePieceTokenizer
from explorer.loading.files import File
from explorer.loading.options import Options
from explorer.tokenizer import Tokenizer


def read_model(options: Options, file: File) -> Tokenizer:
    return SentencePieceTokenizer(options.origin(), file.data)
