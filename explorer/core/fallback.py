"""Byte fallback: the pieces `<0x00>` to `<0xFF>`, which spell what a vocabulary otherwise lacks."""

PIECES = tuple(f"<0x{value:02X}>" for value in range(256))
BYTES = {piece: bytes([value]) for value, piece in enumerate(PIECES)}


def spelled(text: str) -> list[str]:
    """
    >>> spelled("é")
    ['<0xC3>', '<0xA9>']
    """
    return [PIECES[value] for value in text.encode()]


def is_fallback(piece: str, data: bytes) -> bool:
    """Without byte fallback, a piece of this form stands for its six characters."""
    return BYTES.get(piece) == data
