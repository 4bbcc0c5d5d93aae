"""Saying what a file is, when it is no tokenizer's."""

import re
from collections.abc import Iterable

from explorer.errors import ExplorerError
from explorer.loading.files import File
from explorer.support.wording import listed

_AGAIN = "Download it again, signed in if the repo is gated."
_STAND_INS = {
    rb"version https://git-lfs": "a Git LFS pointer, not the file itself. Run git lfs pull.",
    rb"\xff\xfe|\xfe\xff": "UTF-16. Save the file as UTF-8.",
    rb"(?i)\s*(<!doctype html|<html)": "a saved web page, not the file that it shows. "
    "Download the raw file.",
    rb'\s*(\{\s*"error"\s*:\s*"|<\?xml.*\s*<Error>|Entry not found|Repository not found'
    rb"|Access to model .* is restricted|Invalid (username|credentials))": "a server's error "
    f"message, saved in place of the file. {_AGAIN}",
}
_JSON_BY_KEY = {
    "weight_map": "an index of a model's weights",
    "tokenizer_class": "a tokenizer's configuration (tokenizer_config.json)",
    "added_tokens_decoder": "a tokenizer's configuration (tokenizer_config.json)",
    "model_max_length": "a tokenizer's configuration (tokenizer_config.json)",
    "model_type": "a model's configuration (config.json)",
    "architectures": "a model's configuration (config.json)",
    "layers": "an Ollama manifest, whose largest layer names the blob to give",
}


def is_stand_in(file: File) -> bool:
    """Whether something else was saved where a file should be."""
    return _stand_in(file) is not None


def refuse_stand_ins(files: Iterable[File]) -> None:
    for file in files:
        if what := _stand_in(file):
            raise ExplorerError(f"{file.name} is {what}")


def describe(file: File) -> str:
    if file.looks_like_json:
        keys = list(file.json_object())
        known = (what for key, what in _JSON_BY_KEY.items() if key in keys)
        return next(known, f"JSON with the keys {listed([key[:40] for key in keys], 4)}")
    if re.match(rb"(?s).{4}\0{4}\{|\x80[\2-\5]|\x89HDF", file.head):
        return "a model's weights"
    if file.has_lines_like(rb"\S+\t-?[\d.e-]+"):
        return "SentencePiece's listing of the .model file beside it"
    return "a binary file" if b"\0" in file.head else "plain text"


def _stand_in(file: File) -> str | None:
    if not file.head.strip() and not file.body.strip():
        return "empty. Download or save it again."
    return next((what for start, what in _STAND_INS.items() if re.match(start, file.head)), None)
