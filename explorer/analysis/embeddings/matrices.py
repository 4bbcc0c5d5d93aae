"""Finding a model's input and output embeddings among its weights."""

import json
import os
import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from explorer import limits
from explorer.analysis.embeddings.safetensors import Matrix, matrices_in
from explorer.analysis.id_ranges import in_ranges, parse
from explorer.core.tokenizer import Tokenizer
from explorer.errors import ExplorerError, explained
from explorer.loading import Spec, load
from explorer.loading.sources import Folder, Repo, locate
from explorer.loading.spec import Named
from explorer.support.wording import counted, listed

ModelSpec = str | os.PathLike[str] | Repo

_WHOLE, _INDEX = "model.safetensors", "model.safetensors.index.json"
_INPUT = re.compile(
    r"(^|\.)(wte|shared|embed_tokens|word_embeddings?|embed_in|tok_embeddings|token_embedding"
    r"|tokens_embed|embeddings?|embed|transformer\.w)\.weight$"
)
_OUTPUT = re.compile(
    r"(^|\.)(lm_head(\.decoder)?|embed_out|proj_out|predictions\.decoder|vocab_projector"
    r"|output_layer|transformer\.ff_out)\.weight$|^(model\.)?(output|head)\.weight$"
)
_OTHER_WEIGHTS = (".bin", ".pt", ".pth", ".ckpt", ".gguf", ".h5", ".onnx", ".msgpack", ".nemo")


@dataclass(frozen=True)
class Embeddings:
    """What a model's headers say of its embeddings, beside its tokenizer."""

    name: str
    tokenizer: Tokenizer
    input: Matrix
    output: Matrix | None
    """None if the files have none. With tied embeddings, it is `input`."""

    @property
    def tied(self) -> bool:
        return self.output is self.input

    @property
    def rows_without_token(self) -> list[int]:
        return np.setdiff1d(np.arange(self.input.rows), self.tokenizer.vocabulary.ids).tolist()

    @property
    def tokens_without_row(self) -> list[int]:
        return [i for i in self.tokenizer.vocabulary.ids if i >= self.input.rows]

    def rows_named(self, text: str) -> list[int]:
        """The ids in a text such as `5, 100-200`. A range ends one past the last row at most."""
        return [i for run in parse(text) for i in run[: max(0, self.input.rows - run.start) + 1]]

    @property
    def mismatches(self) -> list[str]:
        """In sentences, where the rows and the tokens do not pair up."""
        spare, lacking = self.rows_without_token, self.tokens_without_row
        found = []
        if spare:
            found.append(
                f"The matrix has {counted(len(spare), 'row')} with no token: {in_ranges(spare)}."
            )
        if lacking:
            pieces = [token.piece for token in self.tokenizer.vocabulary.lookup(lacking)]
            found.append(
                f"There is no row for {counted(len(lacking), 'token')}, on which the model will "
                f"fail: {listed(pieces, 4)} (id {in_ranges(lacking)})."
            )
        return found


def find_embeddings(
    model: ModelSpec, tokenizer: Spec | None = None, tensor: str | None = None
) -> Embeddings:
    """Read the headers of a Hub repo's or a folder's weights, and at most a few rows."""
    if not isinstance(model, (str, os.PathLike, Repo)):
        raise ExplorerError(f"Give a model's Hub id or folder, not a {type(model).__name__}.")
    folder = locate(model)
    name = folder.name
    matrices = _vocabulary_matrices(name, folder, tensor)
    loaded = load(_own_tokenizer(model) if tokenizer is None else tokenizer)
    # Positions and image patches have embeddings too, with far fewer rows.
    large = {
        n: m for n, m in matrices.items() if n == tensor or m.rows > len(loaded.vocabulary) / 2
    }
    outputs = [matrix for n, matrix in large.items() if _OUTPUT.search(n)]
    inputs = [m for n, m in large.items() if (n == tensor if tensor else _INPUT.search(n))]
    # Of two tied matrices, the file may keep only the output.
    first = _only_input(name, inputs or ([] if tensor else outputs), matrices, loaded)
    first.check()
    output = next((matrix for matrix in outputs if matrix.rows == first.rows), None)
    if output is None:
        return Embeddings(name, loaded, first, None if _says_untied(folder) else first)
    output.check()
    some = [range(first.rows // 2, min(first.rows // 2 + 2, first.rows))]
    tied = np.array_equal(first.read(some), output.read(some))
    return Embeddings(name, loaded, first, first if tied else output)


def _own_tokenizer(model: ModelSpec) -> Spec:
    return Named(str(model), model) if isinstance(model, Repo) else model


def _vocabulary_matrices(name: str, folder: Folder, tensor: str | None) -> dict[str, Matrix]:
    """With an index, only the shards that may hold embeddings are opened."""
    files = [file for file in folder.sizes if file.endswith(".safetensors") and "/" not in file]
    if _WHOLE in files:
        files = [_WHOLE]
    elif _INDEX in folder.sizes:
        with explained(f"{_INDEX} does not say where the tensors are", "Get the file again."):
            places = _read_json(folder, _INDEX)["weight_map"].items()
            wanted = {f for n, f in places if n == tensor or _INPUT.search(n) or _OUTPUT.search(n)}
            if missing := sorted(wanted.difference(files)):
                raise ExplorerError(f"{name} lacks {listed(missing):.200}, which has embeddings.")
        files = sorted(wanted) or files
    if not files:
        others = [file for file in folder.sizes if file.endswith(_OTHER_WEIGHTS)]
        has = f"only {listed(others, 3)}" if others else "no weights"
        raise ExplorerError(f"{name} has {has}. Give a model with .safetensors files.")
    matrices: dict[str, Matrix] = {}
    for file in files:
        found = matrices_in(folder, file)
        if twice := next((n for n in found if n in matrices and _INPUT.search(n)), None):
            raise ExplorerError(
                f"{matrices[twice].file} and {file} both have {twice}. Keep one model in the "
                f"folder, or name one file {_WHOLE}."
            )
        matrices |= found
    return matrices


def _only_input(
    name: str, inputs: list[Matrix], matrices: dict[str, Matrix], tokenizer: Tokenizer
) -> Matrix:
    # An encoder and a decoder that share a matrix may each have a copy of it.
    inputs = [m for m in inputs if m.name.endswith("shared.weight")] or inputs
    if len(inputs) == 1:
        return inputs[0]
    choices = inputs or sorted(matrices.values(), key=lambda matrix: -matrix.rows)
    shapes = [f"{m.name:.100} ({m.rows:,} × {m.width:,})" for m in choices]
    raise ExplorerError(
        f"Cannot tell which tensor of {name} embeds the {len(tokenizer.vocabulary):,} tokens of "
        f"{tokenizer.name}. Name it with the option tensor: {listed(shapes, 3) or 'it has no matrix'}."
    )


def _says_untied(folder: Folder) -> bool:
    """A model that was saved without its head has no output matrix to compare."""
    if "config.json" not in folder.sizes:
        return False
    with explained("config.json is not a model's configuration", "Get the file again."):
        config = _read_json(folder, "config.json")
        return ((config.get("text_config") or {}) | config).get("tie_word_embeddings") is False


def _read_json(folder: Folder, file: str) -> Any:
    limit = limits.SAFETENSORS_HEADER_BYTES
    limits.check(folder.sizes[file], limit, file, "bytes", "Get the file again.")
    with folder.open(file) as stream:
        return json.loads(stream.read())
