"""Small models on disk, whose rows look as training leaves them."""

import json

import numpy as np
import safetensors

import explorer

TOKENIZER = explorer.load("demo-byte-bpe")
ROWS, WIDTH = TOKENIZER.n_words, 256
IMPOSSIBLE = [
    token_id
    for token_id, data in zip(TOKENIZER.vocabulary.ids, TOKENIZER.vocabulary.bytes, strict=True)
    if data in (b"\xc0", b"\xc1") or (len(data) == 1 and data[0] >= 0xF5)
]
RARE = sorted(TOKENIZER.model.entries[piece] for piece in ("Ġth", "ing"))
INPUT, OUTPUT = "model.embed_tokens.weight", "lm_head.weight"
_DTYPES = {"F32": "float32", "F16": "float16", "BF16": "bfloat16", "I8": "int8"}


def noise(rows=ROWS, seed=0):
    return np.random.default_rng(seed).normal(size=(rows, WIDTH)).astype(np.float32)


def pushed(unused=IMPOSSIBLE, rows=ROWS):
    """Output rows: those of unseen tokens all point one way."""
    matrix, chosen = noise(rows, 1), [*unused, *RARE]
    matrix[chosen] = noise(1, 2) + matrix[chosen] / 10
    return matrix


def decayed(unused=IMPOSSIBLE):
    """Input rows: weight decay has shrunk those of unseen tokens."""
    matrix = noise(seed=3)
    matrix[[*unused, *RARE]] /= 50
    return matrix


def as_stored(matrix, dtype):
    if dtype == "BF16":
        return (matrix.view(np.uint32) >> 16).astype(np.uint16)
    return matrix.astype(_DTYPES[dtype])


def write_file(path, tensors, dtype="F32"):
    """By the format's own library."""
    stored = {name: as_stored(matrix, dtype) for name, matrix in tensors.items()}
    specs = {
        name: safetensors.TensorSpec(
            dtype=_DTYPES[dtype], shape=data.shape, data_ptr=data.ctypes.data, data_len=data.nbytes
        )
        for name, data in stored.items()
    }
    path.write_bytes(safetensors.serialize(specs, {"format": "pt"}))


def write_model(folder, tensors, dtype="F32", *, sharded=False, tokenizer=TOKENIZER):
    tokenizer.save(folder)
    tensors = {"model.layers.0.mlp.weight": noise(2 * ROWS, 4), **tensors}
    if not sharded:
        write_file(folder / "model.safetensors", tensors, dtype)
        return folder
    places = {name: f"model-{number}.safetensors" for number, name in enumerate(tensors)}
    for name, file in places.items():
        write_file(folder / file, {name: tensors[name]}, dtype)
    (folder / "model.safetensors.index.json").write_text(json.dumps({"weight_map": places}))
    return folder
