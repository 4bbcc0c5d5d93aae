"""Scoring each token by its embedding row, after Land and Bartolo's "Fishing for Magikarp".

Training pushes the output rows of all tokens that it never sees in one direction, and weight decay
shrinks their input rows. So a score is the cosine distance from unused output rows, or the norm of
an input row that is not tied to the output.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from explorer.analysis.embeddings.matrices import Embeddings, ModelSpec, find_embeddings
from explorer.analysis.embeddings.result import Undertrained
from explorer.analysis.embeddings.safetensors import Matrix, Rows
from explorer.analysis.embeddings.unused import Unused, known_unused, no_footing
from explorer.analysis.id_ranges import runs_of
from explorer.loading import Spec
from explorer.support.progress import Progress, reporting

_SAMPLED_RUNS, _SAMPLED_SHARE, _MOST_SAMPLED_ROWS = 4, 0.01, 256


@dataclass(frozen=True)
class Method:
    """How a model's tokens will be scored."""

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
    known = known_unused(embeddings, unused)
    if not known:
        description = (
            "The score is the norm of a token's input row. That needs weight decay in training, "
            "and no row is known to be unused to check it by."
        )
        return Method(embeddings, embeddings.input, None, [], 0, description)
    for rows in known:
        if method := _by_norm(embeddings, rows) or _by_direction(embeddings, rows):
            return method
    raise no_footing(embeddings, known)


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


def _by_norm(embeddings: Embeddings, unused: Unused) -> Method | None:
    if embeddings.tied:
        return None
    matrix = embeddings.input
    level = float(np.median(_scores(matrix.read(runs_of(unused.to_read)), None)))
    if not _stands_apart(level, matrix, None, unused.ids):
        return None
    description = f"The score is the norm of a token's input row, which is low in {unused}."
    return Method(embeddings, matrix, None, unused.ids, level, description)


def _by_direction(embeddings: Embeddings, unused: Unused) -> Method | None:
    if (matrix := embeddings.output) is None:
        return None
    rows = matrix.read(runs_of(unused.to_read))
    direction = rows.mean(axis=0)
    if not direction.any():  # Padding that was added after training.
        return None
    # Each row is held against the others, since even unrelated rows are near their own mean.
    others = rows.sum(axis=0) - rows if len(rows) > 1 else rows
    level = float(np.median([_scores(r[None], o) for r, o in zip(rows, others, strict=True)]))
    if not _stands_apart(level, matrix, direction, unused.ids):
        return None
    row = "row" if embeddings.tied else "output row"
    description = f"The score is the cosine distance from a token's {row} to the mean of {unused}."
    return Method(embeddings, matrix, direction, unused.ids, level, description)


def _stands_apart(level: float, matrix: Matrix, direction: Rows | None, unused: list[int]) -> bool:
    """Whether unused rows score under half of what a typical row does."""
    count = max(1, min(_MOST_SAMPLED_ROWS, int(matrix.rows * _SAMPLED_SHARE)) // _SAMPLED_RUNS)
    others = np.setdiff1d(np.arange(matrix.rows), unused)
    parts = np.array_split(others, 2 * _SAMPLED_RUNS)[1::2]
    if not (runs := runs_of(i for part in parts for i in part[:count])):
        return False
    typical = float(np.median(_scores(matrix.read(runs[: 2 * _SAMPLED_RUNS]), direction)))
    return level < typical / 2


def _scores(rows: Rows, direction: Rows | None) -> NDArray[np.float64]:
    norms = np.sqrt(np.einsum("ij,ij->i", rows, rows, dtype=np.float64))
    if direction is None:
        return norms
    lengths = norms * np.linalg.norm(direction.astype(np.float64))
    dots = np.einsum("ij,j->i", rows, direction, dtype=np.float64)
    # A row of zeros has no direction, and no training has moved it.
    return np.maximum(0, 1 - np.divide(dots, lengths, out=np.ones(len(rows)), where=lengths != 0))
