"""Rank files: tiktoken's, lingua's, Llama's and Qwen's.

tiktoken's own file loader is not used: it caches by path, so it serves stale ranks, and it
fetches any path that looks like a URL.
"""

import base64
import hashlib
from collections.abc import Mapping
from typing import Any

from explorer.backends.common import patterns
from explorer.core.tokenizer import Tokenizer
from explorer.core.vocabulary import AddedToken
from explorer.errors import ExplorerError, OptionError, explained
from explorer.loading.config import declared_tokens, own_code
from explorer.loading.files import File
from explorer.loading.formats.kind import Format, Kind
from explorer.loading.formats.ranks import makers
from explorer.loading.formats.ranks.inference import infer_pattern
from explorer.loading.options import Options

Ranks = dict[bytes, int]


def matches(file: File) -> bool:
    is_padded = any(b"=" in line for line in file.first_lines)
    return is_padded and file.has_lines_like(rb"[A-Za-z0-9+/]{2,}={0,2}[ \t]+\d+")


def read(options: Options, file: File) -> Tokenizer:
    from explorer.backends.tiktoken import TiktokenTokenizer

    ranks, sha256 = parse(file)
    first_free, code = max(ranks.values()) + 1, own_code(options.config)
    maker = makers.BY_HASH.get(sha256) or makers.BY_CODE.get(code or "")
    stated = options.config.get("pattern") or (maker and maker.pattern)
    is_open = not stated and not options.given("pattern")
    if is_open and code:
        raise OptionError(
            f"The pattern of {options.name} is in its {code}, which is never run here. "
            "Give it as the option pattern.",
            "pattern",
        )
    assumed = infer_pattern(ranks, file.name) if is_open else patterns.LINGUA
    pattern = options.take("pattern", assumed, stated=stated, meaning=patterns.expression)
    as_made = (
        maker if maker and pattern == maker.pattern and "pattern" not in options.config else None
    )
    nfc = options.take(
        "nfc", False, stated=options.config.get("nfc", bool(as_made and as_made.nfc))
    )
    if as_made and not options.given("special_tokens"):
        options.state({**as_made.config, **options.config})
        options.label(as_made.name)

    declared = declared_tokens(options.config)
    specials = options.take(
        "special_tokens",
        makers.LINGUA_SPECIAL_TOKENS if pattern == patterns.LINGUA else [],
        stated=_stated_names(options.config, declared, maker, first_free),
        kind=(list, tuple, dict),
    )
    ordinary = [token for token in declared if not token.special]
    added = _numbered(specials, first_free, file.name) + ordinary
    if taken := {token.id for token in added}.intersection(ranks.values()):
        raise ExplorerError(
            f"Id {min(taken)} is both a rank in {file.name} and a special token. Give special "
            "tokens ids of their own."
        )
    with explained(f"The pattern for {file.name} does not work", "Check the option pattern."):
        return TiktokenTokenizer.from_ranks(options.origin(), ranks, pattern, added, nfc=nfc)


def _stated_names(
    config: Mapping[str, Any], declared: list[AddedToken], maker: makers.Maker | None, first: int
) -> Any:
    """The configuration's names take the place of the maker's at the same ids."""
    if "special_tokens" in config or not (maker or declared):
        return config.get("special_tokens")
    ids, names = {token.id for token in declared}, {token.piece for token in declared}
    usual = maker.special_tokens(first) if maker else {}
    return {name: i for name, i in usual.items() if i not in ids and name not in names} | {
        token.piece: token.id for token in declared if token.special
    }


def _numbered(specials: Any, first_free: int, where: str) -> list[AddedToken]:
    if not isinstance(specials, Mapping):
        specials = {name: token_id for token_id, name in enumerate(specials, first_free)}
    for name, token_id in specials.items():
        if name == "":
            raise ExplorerError(f"A special token of {where} has an empty name. Remove it.")
        if not (isinstance(name, str) and isinstance(token_id, int) and 0 <= token_id < 2**32):
            raise ExplorerError(
                f"{name!r:.80} with the id {token_id!r:.40} cannot be a special token. "
                "Give special_tokens as a list of names, or a mapping from name to id."
            )
    return [AddedToken(token_id, name) for name, token_id in specials.items()]


def parse(file: File) -> tuple[Ranks, str]:
    """The ranks, and the SHA-256 that the file has when it is written plainly."""
    ranks: Ranks = {}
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
    check_ranks(ranks, file.name)
    return ranks, plain.hexdigest()


def check_ranks(ranks: Ranks, where: str) -> None:
    for value in range(256):
        if bytes([value]) not in ranks:
            raise ExplorerError(
                f"In {where}, byte 0x{value:02x} has no rank, so some texts cannot be encoded. "
                "The file needs all 256 single bytes: it may be cut off."
            )


FORMAT = Format((Kind("rank file", r".*\.tiktoken", matches),), read, engine="tiktoken")
