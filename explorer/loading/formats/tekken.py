"""Mistral's `tekken.json`: ranks and a pattern, with the special tokens first."""

import base64
import re

from explorer.core.tokenizer import Tokenizer
from explorer.core.vocabulary import AddedToken
from explorer.errors import ExplorerError, explained
from explorer.loading.files import File
from explorer.loading.formats.kind import Format, Kind
from explorer.loading.formats.ranks import check_ranks
from explorer.loading.options import Options

_UNLISTED = (
    "<unk> <s> </s> [INST] [/INST] [AVAILABLE_TOOLS] [/AVAILABLE_TOOLS] [TOOL_RESULTS] "
    "[/TOOL_RESULTS] [TOOL_CALLS] [IMG] <pad> [IMG_BREAK] [IMG_END] [PREFIX] [MIDDLE] [SUFFIX] "
    "[SYSTEM_PROMPT] [/SYSTEM_PROMPT] [TOOL_CONTENT]"
)
"""The special tokens of the files that do not list theirs, up to v7."""
_MOST_SPECIAL = 100_000


def matches(file: File) -> bool:
    return file.looks_like_json and bool(re.search(rb'"token_bytes"\s*:\s*"', file.data))


def read(options: Options, file: File) -> Tokenizer:
    from explorer.backends.tiktoken import TiktokenTokenizer

    content = file.json_object()
    with explained(f"{file.name} is whole, but not as Mistral writes it", "Give the original."):
        config = content["config"]
        reserved, size = config["default_num_special_tokens"], config["default_vocab_size"]
        listed = content.get("special_tokens")
        names = [token["token_str"] for token in listed] if listed else _UNLISTED.split()
        used = content["vocab"][: size - reserved]
        ranks = {base64.b64decode(e["token_bytes"]): e["rank"] + reserved for e in used}
        pattern, version = config["pattern"], config.get("version", "")
    if not len(names) <= reserved <= _MOST_SPECIAL or [*ranks.values()] != [*range(reserved, size)]:
        raise ExplorerError(
            f"The entries of {file.name} do not fill the ids that its config states. "
            "Give the original file."
        )
    check_ranks(ranks, file.name)
    names += [f"<SPECIAL_{token_id}>" for token_id in range(len(names), reserved)]
    options.state({"add_bos_token": True})
    if file.name.lower() == "tekken.json":
        options.label(f"Mistral Tekken {version}".strip())
    added = [AddedToken(token_id, name) for token_id, name in enumerate(names)]
    return TiktokenTokenizer.from_ranks(options.origin(), ranks, pattern, added)


FORMAT = Format((Kind("tekken.json", r".*tekken.*\.json", matches),), read, wins=True)
