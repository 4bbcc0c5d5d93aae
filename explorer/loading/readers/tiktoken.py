"""Rank files, and OpenAI's encodings by name.

tiktoken's own file loader is not used: it caches by path, so it serves stale ranks, and it
fetches any path that looks like a URL.
"""

import base64
import hashlib
import json
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import tiktoken

from explorer import assets
from explorer.backends.tiktoken import TiktokenTokenizer
from explorer.core.tokenizer import Tokenizer
from explorer.errors import ExplorerError, OfflineError, explained
from explorer.loading import openai
from explorer.loading.files import File
from explorer.loading.options import Options
from explorer.support.progress import DownloadProgress

LINGUA_PATTERN = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*"
    r"|\s*[\r\n]+|\s+(?!\S)|\s+"
)
LINGUA_SPECIAL_TOKENS = [
    *("<|begin_of_text|>", "<|end_of_text|>", "<|fim_prefix|>", "<|fim_middle|>"),
    *(f"<|reserved_special_token_{slot}|>" for slot in range(4, 253)),
    *("<|fim_end_fill|>", "<|fim_pad|>", "<|fim_suffix|>"),
]
KNOWN_ENCODINGS: dict[str, dict[str, Any]] = json.loads(assets.read("encodings.json"))
"""By the SHA-256 of the rank file."""
_HASHES = {encoding["name"]: sha256 for sha256, encoding in KNOWN_ENCODINGS.items()}


def read_ranks(options: Options, file: File) -> Tokenizer:
    ranks, sha256 = parse_ranks(file)
    stated = KNOWN_ENCODINGS.get(sha256, {}) | dict(options.config)
    declared = stated.get("added_tokens_decoder") or {}
    named = stated.get(
        "special_tokens", {t["content"]: int(i) for i, t in declared.items()} or None
    )
    pattern = options.take("pattern", LINGUA_PATTERN, stated=stated.get("pattern"))
    specials = options.take(
        "special_tokens", LINGUA_SPECIAL_TOKENS, stated=named, kind=(list, tuple, dict)
    )
    if not isinstance(specials, Mapping):
        specials = dict(zip(specials, range(max(ranks.values()) + 1, 2**32), strict=False))
    for name, token_id in specials.items():
        if name == "":  # tiktoken would match it for ever.
            raise ExplorerError(f"A special token of {file.name} has an empty name. Remove it.")
        if not (isinstance(name, str) and isinstance(token_id, int) and 0 <= token_id < 2**32):
            raise ExplorerError(
                f"{name!r:.80} with the id {token_id!r:.40} cannot be a special token. "
                "Give special_tokens as a list of names, or a mapping from name to id."
            )
    if taken := set(specials.values()).intersection(ranks.values()):
        raise ExplorerError(
            f"Id {min(taken)} is both a rank in {file.name} and a special token. Give special "
            "tokens ids of their own."
        )
    with explained(f"The pattern for {file.name} does not work", "Check the option pattern."):
        return TiktokenTokenizer.from_ranks(options.origin(), ranks, pattern, specials)


def read_named(options: Options, name: str, progress: DownloadProgress | None) -> Tokenizer:
    base = name.partition("_")[0] + "_base"  # p50k_edit and o200k_harmony share their bases' ranks.
    with explained(f"Could not download {name}", "Try again."):
        try:
            if base in _HASHES:
                openai.prefetch(base, _HASHES[base], progress)
            encoding = tiktoken.get_encoding(name)
        except OSError as error:  # Every error of `requests` is one.
            raise OfflineError(
                f"Could not download {name} from OpenAI ({type(error).__name__}). Connect to the "
                "network, or set TIKTOKEN_CACHE_DIR to a folder that holds a copy."
            ) from error
    return TiktokenTokenizer(replace(options.origin(), sha256=_HASHES.get(base, "")), encoding)


def read_encoding(options: Options, encoding: tiktoken.Encoding) -> Tokenizer:
    return TiktokenTokenizer(options.origin(), encoding)


def encoding_name(name: str) -> str | None:
    """The encoding with this name, or the one that the model with this name uses."""
    if name not in tiktoken.list_encoding_names():
        try:
            name = tiktoken.encoding_name_for_model(name)
        except KeyError:
            return None
    return "r50k_base" if name == "gpt2" else name


def parse_ranks(file: File) -> tuple[dict[bytes, int], str]:
    """The ranks, and the SHA-256 that the file has when it is written plainly."""
    ranks: dict[bytes, int] = {}
    used: set[int] = set()
    plain = hashlib.sha256()
    for number, line in enumerate(file.body.splitlines(), 1):
        if not (fields := line.split()):
            continue
        try:
            encoded, digits = fields
            token, rank = base64.b64decode(encoded, validate=True), int(digits)
        except ValueError:
            token, rank = b"", -1
        if not token or not 0 <= rank < 2**31:
            raise ExplorerError(
                f"Line {number:,} of {file.name} is {line[:60].decode(errors='replace')!r}. "
                "Each line must be a token in base64, a space and its rank."
            )
        if rank in used or token in ranks:
            repeated = f"rank {rank}" if rank in used else f"token {token!r}"
            raise ExplorerError(
                f"In {file.name}, {repeated} is used twice (line {number:,}). Remove one."
            )
        ranks[token] = rank
        used.add(rank)
        plain.update(b"%s %s\n" % (encoded, digits))
    for value in range(256):
        if bytes([value]) not in ranks:
            raise ExplorerError(
                f"In {file.name}, byte 0x{value:02x} has no rank, so some texts cannot be encoded. "
                "The file needs all 256 single bytes: it may be cut off."
            )
    return ranks, plain.hexdigest()
