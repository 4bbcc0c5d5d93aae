"""Rows of a matrix in a safetensors file, read without the rest of the file.

The file is the length of its header in 8 bytes, the header as JSON, and then the tensors.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import IO

import numpy as np
from numpy.typing import NDArray

from explorer import limits
from explorer.errors import ExplorerError, explained
from explorer.loading.sources import Folder

Rows = NDArray[np.float32]

_STORED_AS = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}
_CHUNK_BYTES = 8 * limits.MB


@dataclass(frozen=True)
class Matrix:
    folder: Folder
    file: str
    name: str
    dtype: str
    rows: int
    width: int
    start: int
    size: int
    """In bytes."""

    def check(self) -> None:
        """Refuse a matrix that cannot be read, before any of it is."""
        if self.dtype not in _STORED_AS:
            raise ExplorerError(
                f"{self.name} is stored as {self.dtype:.20}, and only F32, F16 and BF16 are read. "
                "Use the model before it was quantised."
            )
        if not self.size or self.size != self.rows * self._row_bytes:
            raise ExplorerError(
                f"{self.file} gives {self.name} {self.size:,} bytes, which are not "
                f"{self.rows:,} rows of {self.width:,} in {self.dtype}. Get the file again."
            )
        if self.start + self.size > self.folder.sizes[self.file]:
            raise ExplorerError(f"{self.file} is cut off inside {self.name}. Get the file again.")

    def read(self, runs: Sequence[range]) -> Rows:
        """Some runs of rows, one after another."""
        with self.folder.open(self.file) as stream:
            return np.concatenate([self._read(stream, run) for run in runs])

    def chunks(self, run: range) -> Iterator[Rows]:
        """A run of any length, a few megabytes at a time."""
        step = max(1, _CHUNK_BYTES // self._row_bytes)
        with self.folder.open(self.file) as stream:
            for first in range(0, len(run), step):
                yield self._read(stream, run[first : first + step])

    @property
    def _row_bytes(self) -> int:
        return self.width * np.dtype(_STORED_AS[self.dtype]).itemsize

    def _read(self, stream: IO[bytes], run: range) -> Rows:
        stream.seek(self.start + run.start * self._row_bytes)
        with explained(f"Could not read {self.name} from {self.file}", "Try again."):
            stored = np.frombuffer(stream.read(len(run) * self._row_bytes), _STORED_AS[self.dtype])
            stored = stored.reshape(len(run), self.width)
        if self.dtype == "BF16":  # The upper half of an F32.
            return np.left_shift(stored, 16, dtype=np.uint32).view(np.float32)
        return stored.astype(np.float32, copy=False)


def matrices_in(folder: Folder, file: str) -> dict[str, Matrix]:
    """The file's tensors that have two dimensions, by name."""
    with folder.open(file) as stream:
        opening = stream.read(9)
        length = int.from_bytes(opening[:8], "little")
        if opening.startswith(b"version h"):
            raise ExplorerError(f"{file} is a Git LFS pointer, not the weights. Run git lfs pull.")
        if opening[8:] != b"{":
            raise ExplorerError(f"{file} is not a safetensors file. Get the file again.")
        limit = limits.SAFETENSORS_HEADER_BYTES
        limits.check(length, limit, f"The header of {file}", "bytes", "Get the file again.")
        header = b"{" + stream.read(max(0, length - 1))
    with explained(f"The header of {file} is cut off or inconsistent", "Get the file again."):
        found = {}
        for name, tensor in json.loads(header).items():
            if name != "__metadata__" and len(tensor["shape"]) == 2:
                rows, width, start, end = map(_count, (*tensor["shape"], *tensor["data_offsets"]))
                place = 8 + length + start, end - start
                found[name] = Matrix(folder, file, name, str(tensor["dtype"]), rows, width, *place)
        return found


def _count(value: object) -> int:
    if not isinstance(value, int) or value < 0:
        raise ValueError(f"{value!r} is no size")
    return value
