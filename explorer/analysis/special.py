"""Special tokens across tokenizers: their roles, their frames, and what typing one does."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import asdict, fields, replace
from typing import TYPE_CHECKING, Literal

import numpy as np

from explorer import limits
from explorer.core.tokenization import Tokenization
from explorer.core.tokenizer import Tokenizer
from explorer.core.vocabulary import AddedToken
from explorer.errors import ExplorerError
from explorer.loading import Spec, Specs, load, load_all
from explorer.support.wording import joined

if TYPE_CHECKING:
    import pandas as pd

ROLES = {
    "bos": "BOS",
    "eos": "EOS",
    "pad": "Pad",
    "unk": "Unknown",
    "mask": "Mask",
    "cls": "Class",
    "sep": "Separator",
}
SWITCHABLE, ALWAYS_TOKEN, ALWAYS_TEXT = "token or text", "always a token", "always text"


def roles(tokenizers: Specs) -> pd.DataFrame:
    """A row a tokenizer and role, with the `piece` and `id` that fill it, if any do."""
    import pandas as pd

    rows = []
    for tokenizer in load_all(tokenizers):
        for role, token_id in _role_ids(tokenizer).items():
            piece = None if token_id is None else tokenizer.vocabulary.lookup([token_id])[0].piece
            rows.append((tokenizer.name, role, piece, token_id))
    return pd.DataFrame(rows, columns=["tokenizer", "role", "piece", "id"]).astype({"id": "Int64"})


def role_notes(tokenizer: Spec) -> list[str]:
    """Shared ids and missing roles, with what follows from them."""
    tokenizer = load(tokenizer)
    ids = _role_ids(tokenizer)
    sharing = defaultdict(list)
    for role, label in ROLES.items():
        sharing[ids[role]].append(label)
    missing = [label for label in sharing.pop(None, []) if label != ROLES["cls"]]
    notes = [
        f"Id {token_id} is {_listed(labels, 'and')}."
        for token_id, labels in sharing.items()
        if len(labels) > 1
    ]
    if ids["pad"] is not None and ids["pad"] == ids["eos"]:
        notes.append("Masking padding by its id would hide EOS too.")
    idle = [name for name in ("<unk>", "[UNK]") if name in tokenizer.special_tokens]
    if idle and ids["unk"] is None:
        missing.remove(ROLES["unk"])
        idle_id = tokenizer.special_tokens[idle[0]]
        notes.append(f"{idle[0]} is id {idle_id}, but the model never falls back to it.")
    if missing:
        notes.append(f"No {_listed(missing, 'or')} token.")
    if ids["pad"] is None:
        notes.append("Batches need a stand-in for padding.")
    return notes


def added_tokens(tokenizers: Specs) -> pd.DataFrame:
    """A row an added token, with its flags and what becomes of its name `when_typed`."""
    import pandas as pd

    rows = []
    for tokenizer in load_all(tokenizers):
        tokens = tokenizer.added_tokens
        names = [token.piece for token in tokens]
        parsed, unparsed = (tokenizer.encode_batch(names, parse_special=on) for on in (True, False))
        for token, on, off in zip(tokens, parsed, unparsed, strict=True):
            becomes, stays = (_is_only(tokenizer, token.id, ids) for ids in (on, off))
            typed = ALWAYS_TOKEN if stays else SWITCHABLE if becomes else ALWAYS_TEXT
            rows.append({"tokenizer": tokenizer.name, **asdict(token), "when_typed": typed})
    columns = ["tokenizer", *(field.name for field in fields(AddedToken)), "when_typed"]
    return pd.DataFrame(rows, columns=columns)


def padded(
    cut: Tokenization, length: int, pad_id: int | None, side: Literal["left", "right"] = "right"
) -> Tokenization:
    """The tokens filled up to `length`. Padding is inserted, and stands for no text."""
    if pad_id is None:
        raise ExplorerError(f"{cut.name} has no padding token. Pad with another, such as EOS.")
    if side not in ("left", "right"):
        raise ExplorerError(f"Padding goes on the 'left' or the 'right', not {side!r}.")
    limits.check(length, limits.PADDED_TOKENS, "The padded input", "tokens", "Pad to fewer.")
    count = max(0, length - len(cut))
    widths, place = ((count, 0), 0) if side == "left" else ((0, count), len(cut.text))
    return replace(
        cut,
        ids=[pad_id] * widths[0] + cut.ids + [pad_id] * widths[1],
        starts=np.pad(cut.starts, widths, constant_values=place),
        ends=np.pad(cut.ends, widths, constant_values=place),
        inserted=np.pad(cut.inserted, widths, constant_values=True),
    )


def _is_only(tokenizer: Tokenizer, token_id: int, ids: list[int]) -> bool:
    """Apart from a word mark. T5 has no `<`, so the text `<unk>` holds the unknown id in passing."""
    tokens = tokenizer.vocabulary.lookup(ids)
    return [token.id for token in tokens if token.id == token_id or token.bytes.strip()] == [
        token_id
    ]


def _role_ids(tokenizer: Tokenizer) -> dict[str, int | None]:
    ids = {role: tokenizer.roles[role] for role in ROLES}
    pair = tokenizer.frames[1]
    if ids["sep"] is None:  # RoBERTa names no separator, but its frame has one.
        between = pair[pair.index("A") : pair.index("B")]
        # Llama's frame only opens the second text as it does the first.
        ids["sep"] = next((i for i in between if isinstance(i, int) and i != pair[0]), None)
    if ids["cls"] is None and ids["mask"] is not None and isinstance(pair[0], int):
        ids["cls"] = pair[0]  # A masked model classifies from the token that opens its frame.
    return ids


def _listed(labels: list[str], conjunction: str) -> str:
    return joined([label if label.isupper() else label.lower() for label in labels], conjunction)
