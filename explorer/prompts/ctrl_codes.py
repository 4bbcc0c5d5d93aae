"""CTRL's control codes: ordinary words that choose a style when they start a prompt."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

from explorer import assets
from explorer.loading import Spec, load

if TYPE_CHECKING:
    import pandas as pd

CONTROL_CODES: dict[str, int] = json.loads(assets.read("control_codes.json"))
"""With their ids in Salesforce's released vocabulary, which mean nothing in any other."""

RELEASED, OTHER_ID, SPLIT, UNKNOWN = "released id", "one token, other id", "split", "unknown"


def check_control_codes(tokenizer: Spec) -> pd.DataFrame:
    """A row a code: its `pieces` and `ids` here, its `released_id`, and a `status`."""
    import pandas as pd

    tokenizer = load(tokenizer)
    rows = []
    for code, released in CONTROL_CODES.items():
        cut = tokenizer.tokenize(code)
        whole = RELEASED if cut.ids == [released] else OTHER_ID
        status = UNKNOWN if cut.lost.any() else whole if len(cut) == 1 else SPLIT
        rows.append((code, status, cut.pieces, cut.ids, released))
    return pd.DataFrame(rows, columns=["code", "status", "pieces", "ids", "released_id"])


def with_control_code(code: str, prompt: str) -> str:
    """The prompt starting with this code, in place of any that it had.

    >>> with_control_code("Horror", "Books A knife")
    'Horror A knife'
    """
    first = _first_word(prompt)
    rest = prompt.lstrip().removeprefix(first) if first in CONTROL_CODES else prompt
    return f"{code} {rest.lstrip()}"


def control_code_warning(tokenizer: Spec, prompt: str) -> str | None:
    """Why the prompt's first token is not a control code, or None if it is one."""
    tokenizer, first = load(tokenizer), _first_word(prompt)
    if first not in CONTROL_CODES:
        alike = [code for code in CONTROL_CODES if code.lower() == first.lower().rstrip(":,.")]
        remedy = f"Write {alike[0]} exactly, and then a space." if alike else "Put one first."
        return f"The prompt does not start with a control code. {remedy}"
    alone = tokenizer.tokenize(first)
    if len(alone) != 1 or alone.lost.any():
        return f"{first} is not one token of {tokenizer.name}, so it cannot act as a control code."
    if tokenizer.encode(prompt)[:1] != alone.ids:
        return f"The whitespace beside {first} changes its token. Put only a space after it."
    return None


def _first_word(prompt: str) -> str:
    return "".join(prompt.split(maxsplit=1)[:1])
