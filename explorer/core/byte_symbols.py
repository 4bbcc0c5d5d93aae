"""Byte-level models write each byte as one printable character: a space is `Ġ`."""

_PRINTABLE = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
_SHIFTED = [value for value in range(256) if value not in _PRINTABLE]
BYTE_OF_SYMBOL = {chr(value): value for value in _PRINTABLE} | {
    chr(256 + i): value for i, value in enumerate(_SHIFTED)
}
_TO_LATIN1 = {ord(symbol): value for symbol, value in BYTE_OF_SYMBOL.items()}
_FROM_LATIN1 = {value: symbol for symbol, value in BYTE_OF_SYMBOL.items()}


def to_symbols(data: bytes) -> str:
    """
    >>> to_symbols(" é".encode())
    'ĠÃ©'
    """
    return data.decode("latin-1").translate(_FROM_LATIN1)


def from_symbols(piece: str) -> bytes:
    try:
        return piece.translate(_TO_LATIN1).encode("latin-1")
    except UnicodeEncodeError:  # An entry that was put in by hand, as plain text.
        return piece.encode()
