"""Finding entries of a vocabulary, and looking a word up in several."""

import re
import time
from collections.abc import Callable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from explorer import limits
from explorer.analysis.vocabulary_table import Table, entries, table_of
from explorer.errors import ExplorerError, explained
from explorer.loading import Spec, Specs, load, load_all
from explorer.support.text import Mask, clean

# RE2 never backtracks, but its own \w, \d and \s know only ASCII.
_WIDER = {
    "w": r"\pL\pM\pN\p{Pc}",
    "W": r"\pC\pS\pZ\p{Pd}\p{Ps}\p{Pe}\p{Pi}\p{Pf}\p{Po}",
    "d": r"\p{Nd}",
    "D": r"\P{Nd}",
    "s": r"\s\v\x85\pZ",
    "S": r"\pL\pM\pN\pP\pS\p{Cf}\p{Co}\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f",
}
_ESCAPE_OR_SET = re.compile(r"\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*+\]", re.S)
_FIRST_BATCH = 512


def search(tokenizer: Spec, query: str, by: str = "text", match_case: bool = False) -> pd.DataFrame:
    """The `entries` found by `text`, `regex`, `id` ("5, 10-20") or `bytes` ("e2 96").

    Text is sought in both what a token stands for and its piece; a pattern only in the first.

    >>> search("bytes", "^[a-c]$", "regex", match_case=True)["id"].tolist()
    [97, 98, 99]
    """
    if by not in SEARCHES:
        raise ExplorerError(f"Cannot search by {by!r}. Choose one of {', '.join(SEARCHES)}.")
    query, tokenizer = clean(query), load(tokenizer)
    limits.check(len(query), limits.SEARCH_CHARACTERS, "The search", "characters", "Shorten it.")
    frame = entries(tokenizer)
    return frame[SEARCHES[by](table_of(tokenizer), query, match_case)] if query else frame


def look_up(word: str, tokenizers: Specs) -> pd.DataFrame:
    """A row a tokenizer and `variant` of the word, with its `tokens`, `pieces` and `ids`."""
    word = clean(word).strip()
    limits.check(len(word), limits.SEARCH_CHARACTERS, "The word", "characters", "Shorten it.")
    forms = dict.fromkeys([word, word.lower(), word.capitalize(), word.upper()] if word else [])
    rows = []
    for tokenizer in load_all(tokenizers):
        for variant in (space + form for form in forms for space in ("", " ")):
            cut = tokenizer.tokenize(variant)
            rows.append((tokenizer.name, variant, len(cut), cut.pieces, cut.ids, cut.lost.any()))
    return pd.DataFrame(rows, columns=["tokenizer", "variant", "tokens", "pieces", "ids", "lost"])


def _by_text(table: Table, query: str, match_case: bool) -> Mask:
    query = query.replace("␣", " ")  # As tables show a space.
    frame = table.frame
    columns = (pa.array(frame["text"]), pa.array(frame["piece"]))
    return np.logical_or(
        *(pc.match_substring(c, query, ignore_case=not match_case) for c in columns)
    )


def _by_regex(table: Table, query: str, match_case: bool) -> Mask:
    pattern, texts = _ESCAPE_OR_SET.sub(_widened, query), pa.array(table.frame["text"])
    found = np.zeros(len(texts), bool)
    deadline = time.monotonic() + limits.SEARCH_SECONDS
    start, end = 0, _FIRST_BATCH
    remedy = "Patterns are in RE2's syntax, which has no look-around and no backreferences."
    while start < len(texts):  # Batches double, so the last overruns by no more than the limit.
        if time.monotonic() > deadline:
            raise ExplorerError(
                f"The pattern was stopped after {limits.SEARCH_SECONDS} s. Use fewer repeats."
            )
        with explained("This pattern cannot be used", remedy):
            batch = texts[start:end]
            found[start:end] = pc.match_substring_regex(batch, pattern, ignore_case=not match_case)
        start, end = end, 2 * end
    return found


def _widened(match: re.Match[str]) -> str:
    part = match[0]
    if part[0] == "[":
        return re.sub(r"\\(.)", lambda inner: _WIDER.get(inner[1], inner[0]), part)
    wider = _WIDER.get(part[1].lower())
    return f"[{'^' * part[1].isupper()}{wider}]" if wider else part


def _by_id(table: Table, query: str, _: bool) -> Mask:
    ids = table.frame["id"].to_numpy()
    found = np.zeros(len(ids), bool)
    for part in re.findall(r"[^\s,;\[\]]+", re.sub(r"\s*[-–]\s*", "-", query)):
        if not (bounds := re.fullmatch(r"([0-9]{1,18})(?:-([0-9]{1,18}))?", part)):
            raise ExplorerError(f"{part[:40]!r} is not an id. Write ids as 5, 17 or 100-200.")
        low, high = sorted(map(int, bounds.groups(bounds[1])))
        found[ids.searchsorted(low) : ids.searchsorted(high, "right")] = True
    return found


def _by_bytes(table: Table, query: str, _: bool) -> Mask:
    with explained("These are not bytes in hex", "Write them as e2 96 or \\xe2\\x96."):
        wanted = bytes.fromhex(re.sub(r"\\x|0x|[<>,]", " ", query.lower()))
    return np.asarray(pc.match_substring(table.raw, wanted))


SEARCHES: dict[str, Callable[[Table, str, bool], Mask]] = {
    "text": _by_text,
    "regex": _by_regex,
    "id": _by_id,
    "bytes": _by_bytes,
}
