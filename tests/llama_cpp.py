"""GGUF files written by the `gguf` package, and the ids that llama.cpp's own program gives."""

import json
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import explorer
from explorer.core import fallback

NORMAL, UNKNOWN, CONTROL, USER_DEFINED, UNUSED, BYTE = range(1, 7)
_FOLDER = tempfile.TemporaryDirectory()


def tokenize(path, text, parse_special=True, framed=False):
    flags = ["--ids", "--no-escape", "--log-disable", "--stdin"]
    flags += [] if parse_special else ["--no-parse-special"]
    flags += [] if framed else ["--no-bos"]
    command = ["llama-tokenize", "-m", path, *flags]
    return json.loads(subprocess.run(command, input=text.encode(), capture_output=True).stdout)


def write(path, model, tokens, types, *, name="A model", weights=0, fields=(), **values):
    import gguf
    import numpy as np

    writer = gguf.GGUFWriter(path, "llama")
    writer.add_name(name)
    for key in ("context_length", "embedding_length", "block_count"):
        writer.add_uint32(f"llama.{key}", 8)
    keys = {"model": model, "tokens": tokens, "token_type": types, **values}
    adders = {str: writer.add_string, list: writer.add_array, bool: writer.add_bool}
    for key, value in [
        *((f"tokenizer.ggml.{k}", v) for k, v in keys.items()),
        *dict(fields).items(),
    ]:
        adders.get(type(value), writer.add_uint32)(key, value)
    if weights:
        writer.add_tensor_info("weights", [weights // 4], np.dtype("float32"), weights)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    writer.close()
    with Path(path).open("r+b") as file:
        file.truncate(-(-file.seek(0, 2) // 32) * 32 + weights)
    return path


def convert(path, tokenizer, pre, **values):
    """A byte-level tokenizer, as llama.cpp's converter would write it."""
    model, added = tokenizer.model, tokenizer.added_tokens
    entries = model.entries
    merges = model.merges or sorted(
        (
            (piece[:at], piece[at:])
            for piece in entries
            for at in range(1, len(piece))
            if piece[:at] in entries and piece[at:] in entries
        ),
        key=lambda pair: (entries[pair[0] + pair[1]], entries[pair[0]]),
    )
    tokens = [f"[PAD{i}]" for i in range(tokenizer.n_words)]
    types = [UNUSED] * len(tokens)
    for piece, i in entries.items():
        tokens[i], types[i] = piece, NORMAL
    for token in added:
        tokens[token.id], types[token.id] = token.piece, CONTROL if token.special else USER_DEFINED
    roles = {"bos_token_id": tokenizer.bos_id, "eos_token_id": tokenizer.eos_id}
    values = {key: i for key, i in roles.items() if i is not None} | values
    return write(path, "gpt2", tokens, types, pre=pre, merges=list(map(" ".join, merges)), **values)


def _with_marked_spaces(path, model, **values):
    demo = explorer.load("demo-sp-bpe")
    added = ["<start_of_turn>", "<|end|>", "<|endoftext|>", "\n\n", "\n\n\n", "   ", "<b>", "b>>a"]
    tokens = [*demo.vocabulary.pieces, *added, "\n", "\t"]
    tokens = [piece for piece in dict.fromkeys(tokens) if piece != "<0x09>" or model != "llama"]
    kinds = {"<unk>": UNKNOWN, "<s>": CONTROL, "</s>": CONTROL, "<start_of_turn>": CONTROL}
    whole = added[1:] if model == "llama" else added[5:]
    kinds |= dict.fromkeys(fallback.PIECES, BYTE) | dict.fromkeys(whole, USER_DEFINED)
    scores = demo.model.scores
    if model == "llama":
        values["scores"] = [scores.get(piece, -1e3) for piece in tokens]
    else:
        values["merges"] = [
            f"{piece[:at]} {piece[at:]}"
            for piece in tokens
            for at in range(1, len(piece))
            if piece not in kinds and piece[:at] in scores and piece[at:] in scores
        ] + ["\n \n"]
    types = [kinds.get(piece, NORMAL) for piece in tokens]
    return write(path, model, tokens, types, bos_token_id=1, eos_token_id=2, **values)


def _missing_bytes(path):
    from tests.families import byte_level

    return convert(path, explorer.load(byte_level(whole_alphabet=False)), "smollm")


SHAPES = {
    "gguf-llama3": lambda path: convert(
        path, explorer.load("demo-byte-bpe").with_added_tokens(["  ", "   ", "<s>"]), "llama-bpe"
    ),
    "gguf-missing-bytes": _missing_bytes,
    "gguf-phi3": lambda path: _with_marked_spaces(path, "llama", name="Phi-3"),
    "gguf-gemma3": lambda path: _with_marked_spaces(path, "llama", add_space_prefix=False),
    "gguf-gemma4": lambda path: _with_marked_spaces(path, "gemma4"),
}


@cache
def shape(name):
    return SHAPES[name](Path(_FOLDER.name, f"{name}.gguf"))
