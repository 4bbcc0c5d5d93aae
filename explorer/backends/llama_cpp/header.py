"""The keys and values that open a GGUF file. The tensors after them are never read."""

import struct
from collections.abc import Iterator, Mapping
from typing import IO, Any

from explorer import limits
from explorer.errors import ExplorerError

MAGIC = b"GGUF"
Fields = dict[str, Any]

_NUMBERS = {
    **{0: "B", 1: "b", 2: "H", 3: "h", 4: "I", 5: "i", 6: "f", 7: "?"},
    **{10: "Q", 11: "q", 12: "d"},
}
_STRING, _ARRAY = 8, 9
_CODES = {bool: 7, int: 4, float: 6, str: _STRING}
_SIGNED = 5
_KEPT = ("tokenizer.", "general.name", "general.architecture", "general.type", "split.no")
_MOST_KEYS = 100_000
_CHUNK = 1 << 20
_length_at = struct.Struct("<Q").unpack_from


def read(stream: IO[bytes], name: str) -> Fields:
    return {key: value for key, value, _ in _Parser(stream, name).pairs()}


def extract(stream: IO[bytes], name: str) -> bytes:
    """A GGUF file with only the keys that bear on the tokenizer."""
    return _file([raw for _, _, raw in _Parser(stream, name, decodes=False).pairs()])


def write(fields: Mapping[str, Any]) -> bytes:
    return _file([_string(key) + _value(value) for key, value in fields.items()])


def _file(pairs: list[bytes]) -> bytes:
    data = MAGIC + struct.pack("<IQQ", 3, 0, len(pairs)) + b"".join(pairs)
    return data + bytes(-len(data) % 32)


def _string(text: str) -> bytes:
    data = text.encode(errors="surrogateescape")
    return len(data).to_bytes(8, "little") + data


def _value(value: Any) -> bytes:
    if isinstance(value, str):
        return struct.pack("<I", _STRING) + _string(value)
    if not isinstance(value, list):
        code = _SIGNED if value < 0 and isinstance(value, int) else _CODES[type(value)]
        return struct.pack(f"<I{_NUMBERS[code]}", code, value)
    code = _STRING if not value else _SIGNED if type(value[0]) is int else _CODES[type(value[0])]
    opening = struct.pack("<IIQ", _ARRAY, code, len(value))
    if code == _STRING:
        return opening + b"".join(map(_string, value))
    return opening + struct.pack(f"<{len(value)}{_NUMBERS[code]}", *value)


class _Parser:
    """It reads ahead in chunks, and believes no count that the file or the limit cannot hold."""

    def __init__(self, stream: IO[bytes], name: str, *, decodes: bool = True) -> None:
        self._stream, self._name, self._decodes = stream, name, decodes
        self._data, self._place = bytearray(), 0

    def pairs(self) -> Iterator[tuple[str, Any, bytes]]:
        """Each kept key, its value, and the bytes of both."""
        _, version = self._unpack("<4sI")
        if version not in (2, 3):
            kind = "big-endian" if version % (1 << 16) == 0 else f"of version {version}"
            raise ExplorerError(
                f"{self._name} is a GGUF file {kind}, and only little-endian ones of versions 2 "
                "and 3 are read. Convert the model again."
            )
        _, count = self._unpack("<QQ")
        if count > _MOST_KEYS:
            raise self._damaged(f"{count:,} keys")
        for _ in range(count):
            start = self._place
            key = self._strings(1, True)[0]
            is_kept = key.startswith(_KEPT)
            value = self._value(self._unpack("<I")[0], is_kept and self._decodes)
            if is_kept:
                yield key, value, b"" if self._decodes else bytes(self._data[start : self._place])

    def _value(self, code: int, decode: bool) -> Any:
        if code != _ARRAY:
            return next(iter(self._values(code, 1, decode)), None)
        item_code, count = self._unpack("<IQ")
        return self._values(item_code, count, decode)

    def _values(self, code: int, count: int, decode: bool) -> list[Any]:
        if code == _STRING:
            return self._strings(count, decode)
        if code not in _NUMBERS:
            raise self._damaged(f"a value of type {code}")
        self._need(end := self._place + count * struct.calcsize("<" + _NUMBERS[code]))
        values = list(self._unpack(f"<{count}{_NUMBERS[code]}")) if decode else []
        self._place = end
        return values

    def _strings(self, count: int, decode: bool) -> list[str]:
        data, place, strings = self._data, self._place, []
        have = self._need(place + 8 * count)
        for _ in range(count):
            if (start := place + 8) > have:
                have = self._need(start)
            if (place := start + _length_at(data, place)[0]) > have:
                have = self._need(place)
            if decode:
                strings.append(data[start:place].decode("utf-8", "surrogateescape"))
        self._place = place
        return strings

    def _unpack(self, layout: str) -> tuple[Any, ...]:
        start, self._place = self._place, self._place + struct.calcsize(layout)
        self._need(self._place)
        return struct.unpack_from(layout, self._data, start)

    def _need(self, end: int) -> int:
        if end > limits.TOKENIZER_FILE_BYTES:
            raise self._damaged(f"more than the limit of {limits.TOKENIZER_FILE_BYTES:,} bytes")
        if end > len(self._data):
            self._data += self._stream.read(end - len(self._data) + _CHUNK)
        if end > len(self._data):
            raise ExplorerError(f"{self._name} is cut off within its header. Download it again.")
        return len(self._data)

    def _damaged(self, claim: str) -> ExplorerError:
        return ExplorerError(f"The header of {self._name} claims {claim}. Download it again.")
