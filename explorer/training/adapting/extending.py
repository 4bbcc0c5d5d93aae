"""`extend`: more entries, for text that a vocabulary cuts badly."""

from collections.abc import Iterable
from typing import Any

from explorer.core.tokenizer import Tokenizer
from explorer.errors import ExplorerError
from explorer.loading import Spec, load
from explorer.support.progress import Progress, reporting
from explorer.training.adapting import continuing
from explorer.training.adapting.plan import Plan, model_of
from explorer.training.feeding import Feeder
from explorer.training.kinds import check_size
from explorer.training.texts import Texts, opened

_FINE_CUTS = 2.5
"""Characters a pre-token. Words have about five; GPT-2's pattern leaves Hindi under two."""


def extend(
    tokenizer: Spec,
    corpus: Any,
    n_tokens: int,
    *,
    lang: str | None = None,
    name: str | None = None,
    progress: Progress | bool | None = None,
    **reading: Any,
) -> Tokenizer:
    """A tokenizer with at most `n_tokens` new entries, numbered after all the old ones.

    One with a vocabulary for each language gains the language `lang`, or that of the corpus's
    one group.

    >>> longer = extend("demo-byte-bpe", ["zyzzyva zyzzyva"] * 2, 20)
    >>> longer.tokenize(" zyzzyva").pieces
    ['Ġzyzzyva']
    """
    plan = plan_extension(load(tokenizer), opened(corpus, **reading), n_tokens, lang, progress)
    return plan.at(n_tokens, name)


def plan_extension(
    old: Tokenizer, texts: Texts, n_tokens: int, lang: str | None, progress: Progress | bool | None
) -> Plan:
    wanted = check_size(n_tokens)
    with reporting(progress, "Extending") as report:
        if old.by_language:
            from explorer.training.adapting.new_language import plan_language

            return plan_language(old, texts, wanted, lang, Feeder(texts.size, report, by_line=True))
        if lang is not None:
            raise ExplorerError(f"{old.name} has one vocabulary for all languages. Leave out lang.")
        return _plan_entries(old, texts, wanted, Feeder(texts.size, report, by_line=False))


def _plan_entries(old: Tokenizer, texts: Iterable[str], wanted: int, feeder: Feeder) -> Plan:
    model, pre_tokens, characters = model_of(old, "extend"), 0, 0

    def count(batch: list[str]) -> dict[str, int]:
        nonlocal pre_tokens, characters
        counts = old.count_words(batch)
        pre_tokens += sum(counts.values())
        characters += sum(map(len, batch))
        return counts

    base = continuing.Base(model, old.byte_level, {t.piece: t.id for t in old.added_tokens})
    entries = feeder.run(continuing.learn, texts, base, wanted, prepare=count)
    notes = []
    if len(entries) < wanted:
        notes.append(f"The text has no more to learn from after {len(entries):,} new entries.")
    if old.describe()["pre_tokenizer"] and characters < _FINE_CUTS * pre_tokens:
        notes.append(
            f"The pre-tokenizer cuts it every {characters / pre_tokens:.1f} characters, into "
            f"{pre_tokens:,} parts. That is a floor: no entry can reach across them."
        )

    def build(size: int) -> Tokenizer:
        return old.with_model(continuing.with_entries(model, entries[:size], old.n_words))

    return Plan("extend", old, range(len(entries) + 1), build, feeder, tuple(notes))
