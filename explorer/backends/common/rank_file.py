"""Writing tiktoken's file."""

import msgspec


def rank_file(ranks: dict[bytes, int]) -> bytes:
    r"""A line an entry. As JSON, bytes are in base64 already, so only the punctuation differs.

    >>> rank_file({b"a": 0, b"hi": 1})
    b'YQ== 0\naGk= 1\n'
    """
    return msgspec.json.encode(ranks).translate(bytes.maketrans(b":,}", b" \n\n"), b'{"')
