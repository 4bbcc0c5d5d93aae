"""The two tokenizers that need no vocabulary."""

from explorer.backends.bytes import ByteTokenizer
from explorer.backends.mock import MockTokenizer
from explorer.core.tokenizer import Tokenizer
from explorer.loading.config import extra_names
from explorer.loading.options import Options


def read_bytes(options: Options) -> Tokenizer:
    return ByteTokenizer(options.origin(), extra_names(options.config))


def read_mock(options: Options) -> Tokenizer:
    return MockTokenizer(options.origin())
