"""The rows that training cannot have seen. They are the footing of a ranking."""

from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import NamedTuple

from explorer.analysis.embeddings.matrices import Embeddings
from explorer.analysis.id_ranges import in_ranges, runs_of
from explorer.errors import ExplorerError
from explorer.support.arguments import as_list
from explorer.support.wording import counted

_NOT_IN_UTF8 = {bytes([value]) for value in (0xC0, 0xC1, *range(0xF5, 0x100))}
_MOST_ROWS, _MOST_RUNS = 256, 32


class Unused(NamedTuple):
    what: str
    ids: list[int]
    to_read: list[int]
    """Enough of them for a steady mean, in few and small reads."""

    def __str__(self) -> str:
        some = f"{len(self.to_read):,} of " if len(self.to_read) < len(self.ids) else ""
        return f"{some}{counted(len(self.ids), 'row')} {self.what} ({in_ranges(self.ids)})"


class NoFootingError(ExplorerError):
    """Any ranking of this model's tokens would be a guess."""


def known_unused(embeddings: Embeddings, named: Iterable[int] | None = None) -> list[Unused]:
    """Sets of such rows, the surest first. Only untied embeddings can be ranked without any."""
    rows, vocabulary = embeddings.input.rows, embeddings.tokenizer.vocabulary
    if named is not None and (ids := as_list(named, "unused ids")):
        if wrong := [i for i in ids if not isinstance(i, Integral) or not 0 <= int(i) < rows]:
            raise ExplorerError(
                f"{wrong[0]!r:.40} is no row of {embeddings.name}. Give ids from 0 to {rows - 1}."
            )
        found = {"named as unused": sorted(set(map(int, ids)))}
    else:
        entries = zip(vocabulary.ids, vocabulary.bytes, strict=True)
        impossible = [i for i, data in entries if data in _NOT_IN_UTF8 and i < rows]
        found = {
            "of bytes that UTF-8 never uses": impossible,
            "that no token has": embeddings.rows_without_token,
        }
    known = [Unused(what, ids, _some_of(ids, rows)) for what, ids in found.items() if ids]
    if embeddings.tied and not known:
        raise no_footing(embeddings, known)
    return known


def no_footing(embeddings: Embeddings, tried: Sequence[Unused]) -> NoFootingError:
    if tried:
        cause = f"Nothing sets {' or '.join(map(str, tried))} apart from trained rows."
    else:
        cause = "Its embeddings are tied, and no row is known to be unused."
    vocabulary = embeddings.tokenizer.vocabulary
    entries = zip(vocabulary.ids, vocabulary.pieces, strict=True)
    spare = [i for i, p in entries if p[:1] in "<[" and ("unused" in p or "reserved" in p)]
    hint = f" Their names suggest {in_ranges(spare)}." if spare and not tried else ""
    advice = f"If you know ids that its training never saw, name them as unused.{hint}"
    verdict = f"{embeddings.name} gives no footing for a ranking."
    return NoFootingError(" ".join([verdict, cause, *embeddings.mismatches, advice]))


def _some_of(ids: list[int], rows: int) -> list[int]:
    runs = sorted(runs_of(ids), key=len, reverse=True)[:_MOST_RUNS]
    most = min(_MOST_ROWS, max(len(_NOT_IN_UTF8), rows // 50))
    return [i for run in runs for i in run[:most]][:most]
