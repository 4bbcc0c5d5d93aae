"""Finding entries of a vocabulary, and looking a word up in several."""

import re
import time
from collections.abc import Callable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from explorer import limits
from explorer.analysis import id_ranges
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
_ESCAPE_OR_SET = re.compile(
    r"\\[pP](?:\{[^}]*\}|.)|\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*+\]", re.S
)
_PIECE_MARK = re.compile(r"[ĠĊĉ▁]|##|@@|</w>|<0x|\\x")
_FIRST_BATCH = 512


def search(tokenizer: Spec, query: str, by: str = "text", match_case: bool = False) -> pd.DataFrame:
    """The `entries` found by `text`, `regex`, `id` ("5, 10-20") or `bytes` ("e2 96").

    Text and patterns are sought in the whole characters that a token stands for. A whole piece,
    or a text with a mark such as `Ġ` or `##`, is sought among the pieces too. Without
    `match_case`, letters match in either case, and classes such as `[A-Z]` still mean what they say.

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
    found = pc.match_substring(_as_text(table), query, ignore_case=not match_case)
    pieces = pa.array(table.frame["piece"])
    if _PIECE_MARK.search(query):
        return np.logical_or(found, pc.match_substring(pieces, query, ignore_case=not match_case))
    # Alone, a byte-level model's `é` is no letter but its way to write the byte E9.
    return np.logical_or(found, pc.equal(pieces, query)) if len(query) > 1 else np.asarray(found)


def _as_text(table: Table) -> pa.Array:
    """The tokens' bytes, unchecked: RE2 matches no letter or class to a partial character."""
    return table.raw.view(pa.large_string())


def _by_regex(table: Table, query: str, match_case: bool) -> Mask:
    pattern, texts = _ESCAPE_OR_SET.sub(_as_meant, query), _as_text(table)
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


def _as_meant(match: re.Match[str]) -> str:
    """A class that covers all of Unicode, and that ignoring case does not widen."""
    part = match[0]
    if part[0] == "[":
        part = re.sub(r"\\(.)", lambda inner: _WIDER.get(inner[1], inner[0]), part)
    elif wider := _WIDER.get(part[1].lower()):
        part = f"[^{wider}]" if part[1].isupper() else f"[{wider}]"
    elif part[1] not in "pP":
        return part
    return f"(?-i:{part})"


def _by_id(table: Table, query: str, _: bool) -> Mask:
    ids = table.frame["id"].to_numpy()
    found = np.zeros(len(ids), bool)
    for run in id_ranges.parse(query):
        found[ids.searchsorted(run.start) : ids.searchsorted(run.stop)] = True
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
