"""Which tokenizers can be judged on a corpus's held-out text."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from explorer.core.tokenizer import Tokenizer
from explorer.support.wording import listed


class Extent(NamedTuple):
    """A corpus as a training record counts it."""

    documents: int
    bytes: int


def extent(corpus: Iterable[str]) -> Extent:
    documents = size = 0
    for text in corpus:
        if text and not text.isspace():
            documents, size = documents + 1, size + len(text.encode())
    return Extent(documents, size)


def unseen(
    corpus: Iterable[str] | Extent, tokenizers: Sequence[Tokenizer]
) -> tuple[list[Tokenizer], str]:
    """Those that were not trained on all of this corpus, and a sentence on any that were."""
    records = {each: each.describe()["training"] or {} for each in tokenizers}
    given = {
        t: Extent(r.get("documents", 0), r["bytes"]) for t, r in records.items() if "bytes" in r
    }
    whole = corpus if isinstance(corpus, Extent) or not given else extent(corpus)
    seen = [each for each in given if given[each] == whole]
    names = listed([each.name for each in seen])
    remark = f"Left out, as trained on all of this text, held-out part included: {names}."
    return [each for each in tokenizers if each not in seen], remark if seen else ""
