"""The two tokenizers that need no vocabulary."""

from collections.abc import Callable

from explorer.backends.bytes import ByteTokenizer
from explorer.backends.mock import MockTokenizer
from explorer.core.tokenizer import Tokenizer
from explorer.loading.config import added_names
from explorer.loading.options import Options


def read_bytes(options: Options) -> Tokenizer:
    return ByteTokenizer(options.origin(), added_names(options.config))


def read_mock(options: Options) -> Tokenizer:
    return MockTokenizer(options.origin())


READERS: dict[str, Callable[[Options], Tokenizer]] = {
    "ByteTokenizer": read_bytes,
    "MockTokenizer": read_mock,
}
