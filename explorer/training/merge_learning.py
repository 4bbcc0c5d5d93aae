"""Running a BPE or WordPiece trainer of the `tokenizers` library, in the worker."""

import os
from collections.abc import Iterable, Iterator
from typing import Any

_SWITCH = "TOKENIZERS_PARALLELISM"


def learn_merges(library: Any, texts: Iterable[Any], *arguments: Any, **options: Any) -> None:
    """Words are counted on all cores and merged on one: a merge is too little work to share."""
    before = os.environ.setdefault(_SWITCH, "true")

    def then_one_core() -> Iterator[Any]:
        yield from texts
        os.environ[_SWITCH] = "false"

    try:
        library.train_from_iterator(then_one_core(), *arguments, **options)
    finally:
        os.environ[_SWITCH] = before
