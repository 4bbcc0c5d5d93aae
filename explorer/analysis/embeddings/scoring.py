"""Scoring each token by its embedding row, after Land and Bartolo's "Fishing for Magikarp".

Training pushes the output rows of all tokens that it never sees in one direction, and weight decay
shrinks their input rows. So a score is the cosine distance from unused output rows, or the norm of
an input row that is not tied to the output.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral

import numpy as np
from numpy.typing import NDArray

from explorer.analysis.embeddings.matrices import Embeddings, ModelSpec, find_embeddings
from explorer.analysis.embeddings.result import Undertrained
from explorer.analysis.embeddings.safetensors import Matrix, Rows
from explorer.analysis.id_ranges import in_ranges, runs_of
from explorer.errors import ExplorerError
from explorer.loading import Spec
from explorer.support.arguments import as_list
from explorer.support.progress import Progress, reporting
from explorer.support.wording import counted

_NOT_IN_UTF8 = {bytes([value]) for value in (0xC0, 0xC1, *range(0xF5, 0x100))}
_MOST_UNUSED_ROWS, _MOST_UNUSED_RUNS = 256, 16
_SAMPLED_RUNS, _SAMPLED_SHARE, _MOST_SAMPLED_ROWS = 4, 0.01, 256


@dataclass(frozen=True)
class Method:
    """How a model's tokens will be scored. `matrix.size` is how many bytes that reads."""

    embeddings: Embeddings
    matrix: Matrix
    direction: Rows | None
    """The mean of the unused rows, or None where the score is a row's norm."""
    unused: list[int]
    unused_score: float
    description: str


def undertrained(
    model: ModelSpec,
    tokenizer: Spec | None = None,
    *,
    unused: Iterable[int] | None = None,
    tensor: str | None = None,
    progress: Progress | bool | None = None,
) -> Undertrained:
    """Score every token of a Hub repo or a folder by how far training has moved its row.

    Only the embedding matrix is read. `tokenizer` is the model's own unless given. `unused` names
    ids that training never saw, and `tensor` the input embedding, where the files do not show them.
    """
    return score(choose_method(find_embeddings(model, tokenizer, tensor), unused), progress)


def choose_method(embeddings: Embeddings, unused: Iterable[int] | None = None) -> Method:
    """The first method that sets the rows known to be unused apart from a sample of the others."""
    known = _known_unused(embeddings, unused)
    if not known and not embeddings.tied:
        description = (
            "The score is the norm of a token's input row. That needs weight decay in training, "
            "and no row is known to be unused to check it by."
        )
        return Method(embeddings, embeddings.input, None, [], 0, description)
    for what, ids in known.items():
        which = f"{counted(len(ids), 'unused row')} ({what}: {in_ranges(ids)})"
        if method := _by_norm(embeddings, ids, which) or _by_direction(embeddings, ids, which):
            return method
    raise _no_footing(embeddings, known)


def score(method: Method, progress: Progress | bool | None = None) -> Undertrained:
    """Read the matrix, a few megabytes at a time. `progress` counts bytes."""
    embeddings, matrix = method.embeddings, method.matrix
    scores, done = np.empty(matrix.rows), 0
    with reporting(progress, "Reading embeddings") as report:
        report(0, matrix.size)
        for rows in matrix.chunks(range(matrix.rows)):
            scores[done : done + len(rows)] = _scores(rows, method.direction)
            done += len(rows)
            report(matrix.size * done // matrix.rows, matrix.size)
    return Undertrained(
        embeddings.name,
        embeddings.tokenizer.vocabulary,
        scores,
        "norm" if method.direction is None else "cosine distance",
        matrix.name,
        embeddings.tied,
        method.unused,
        method.unused_score,
        embeddings.rows_without_token,
        embeddings.tokens_without_row,
        [method.description, *embeddings.mismatches],
    )


def _known_unused(embeddings: Embeddings, named: Iterable[int] | None) -> dict[str, list[int]]:
    """Sets of rows that training cannot have seen, by what they are, the surest first."""
    rows, vocabulary = embeddings.input.rows, embeddings.tokenizer.vocabulary
    if named is not None and (ids := as_list(named, "unused ids")):
        if wrong := [i for i in ids if not isinstance(i, Integral) or not 0 <= int(i) < rows]:
            raise ExplorerError(
                f"{wrong[0]!r:.40} is no row of {embeddings.name}. Give ids from 0 to {rows - 1}."
            )
        return {"those named": sorted(set(map(int, ids)))}
    entries = zip(vocabulary.ids, vocabulary.bytes, strict=True)
    found = {
        "bytes that UTF-8 never uses": [
            i for i, data in entries if data in _NOT_IN_UTF8 and i < rows
        ],
        "rows that no token has": embeddings.rows_without_token,
    }
    return {what: ids for what, ids in found.items() if ids}


def _by_norm(embeddings: Embeddings, ids: list[int], which: str) -> Method | None:
    matrix = embeddings.input
    if embeddings.tied:
        return None
    level = float(np.median(_scores(_unused_rows(matrix, ids), None)))
    if not _stands_apart(level, matrix, None, ids):
        return None
    description = f"The score is the norm of a token's input row, which is low in {which}."
    return Method(embeddings, matrix, None, ids, level, description)


def _by_direction(embeddings: Embeddings, ids: list[int], which: str) -> Method | None:
    if (matrix := embeddings.output) is None:
        return None
    rows = _unused_rows(matrix, ids)
    direction = rows.mean(axis=0)
    if not direction.any():  # Padding that was added after training.
        return None
    # Each row is held against the others, since even unrelated rows are near their own mean.
    others = rows.sum(axis=0) - rows if len(rows) > 1 else rows
    level = float(np.median([_scores(r[None], o) for r, o in zip(rows, others, strict=True)]))
    if not _stands_apart(level, matrix, direction, ids):
        return None
    row = "row" if embeddings.tied else "output row"
    description = f"The score is the cosine distance from a token's {row} to the mean of {which}."
    return Method(embeddings, matrix, direction, ids, level, description)


def _unused_rows(matrix: Matrix, ids: list[int]) -> Rows:
    """Enough of them for a steady mean, in few reads."""
    runs = sorted(runs_of(ids), key=len, reverse=True)[:_MOST_UNUSED_RUNS]
    most = min(_MOST_UNUSED_ROWS, max(len(_NOT_IN_UTF8), matrix.rows // 50))
    return matrix.read(runs_of([i for run in runs for i in run[:most]][:most]))


def _stands_apart(level: float, matrix: Matrix, direction: Rows | None, unused: list[int]) -> bool:
    """Whether unused rows score under half of what a typical row does."""
    count = max(1, min(_MOST_SAMPLED_ROWS, int(matrix.rows * _SAMPLED_SHARE)) // _SAMPLED_RUNS)
    others = np.setdiff1d(np.arange(matrix.rows), unused)
    parts = np.array_split(others, 2 * _SAMPLED_RUNS)[1::2]
    if not (runs := runs_of(i for part in parts for i in part[:count])):
        return False
    typical = float(np.median(_scores(matrix.read(runs[:_MOST_UNUSED_RUNS]), direction)))
    return level < typical / 2


def _scores(rows: Rows, direction: Rows | None) -> NDArray[np.float64]:
    norms = np.sqrt(np.einsum("ij,ij->i", rows, rows, dtype=np.float64))
    if direction is None:
        return norms
    lengths = norms * np.linalg.norm(direction.astype(np.float64))
    dots = np.einsum("ij,j->i", rows, direction, dtype=np.float64)
    # A row of zeros has no direction, and no training has moved it.
    return np.maximum(0, 1 - np.divide(dots, lengths, out=np.ones(len(rows)), where=lengths != 0))


def _no_footing(embeddings: Embeddings, known: dict[str, list[int]]) -> ExplorerError:
    if known:
        tried = " and ".join(f"{what}: {in_ranges(ids)}" for what, ids in known.items())
        cause = f"Its unused rows ({tried}) do not stand apart from trained ones."
    else:
        cause = "Its embeddings are tied, and no row is known to be unused."
    vocabulary = embeddings.tokenizer.vocabulary
    entries = zip(vocabulary.ids, vocabulary.pieces, strict=True)
    spare = [i for i, p in entries if p[:1] in "<[" and ("unused" in p or "reserved" in p)]
    hint = f", as their names suggest of {in_ranges(spare)}" if spare and not known else ""
    return ExplorerError(
        f"{embeddings.name} gives no footing for a ranking. {cause} If you know ids that its "
        f"training never saw{hint}, name them as unused. {' '.join(embeddings.mismatches)}".strip()
    )
