"""`measure_chats`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import islice
from typing import Any

from explorer.core.tokenizer import Tokenizer
from explorer.corpus import open_corpus
from explorer.corpus.settings import Settings
from explorer.corpus.tallying.sharding import Packed, in_order
from explorer.errors import ExplorerError
from explorer.loading import Specs, load_all
from explorer.prompts.chat.formats import ChatFormat
from explorer.prompts.chat_data.report import ChatReport
from explorer.prompts.chat_data.rows import Batch, ChatRows
from explorer.prompts.chat_data.tallying import UNREADABLE, Formats, Plan, Tally, tally
from explorer.prompts.chat_templates import Template
from explorer.support.arguments import as_list
from explorer.support.progress import Progress, reporting

_BATCHES_A_SHARD = 16
_SHARDS_AT_ONCE = 16


def measure_chats(
    corpus: Any,
    tokenizers: Specs,
    context: int = Settings.context,
    chat_template: Template = None,
    *,
    field: str | Sequence[str] = (),
    read_as: str | None = None,
    quotes: bool | None = None,
    fast: bool = True,
    executor: Any = None,
    progress: Progress | bool | None = None,
) -> ChatReport:
    """What a trainer will see of a data set of conversations, in one streaming pass.

    `corpus` is a path or an iterable of records, with `messages`, ShareGPT's `conversations`, or
    `prompt` and `completion`. If they have other names, `field` is that of the messages, or those
    of the question and then of the answer. `chat_template` is as in `encode_chat`, and the other
    options are those of `measure`.

    >>> rows = [{"prompt": "Name a bird.", "completion": "Owl"}]
    >>> report = measure_chats(rows, "bytes", chat_template="ChatML")
    >>> report.to_frame()[["conversations", "tokens", "template_tokens", "loss_tokens"]]
       conversations  tokens  template_tokens  loss_tokens
    0              1      76               61           13
    """
    context = int(Settings(context=context).context)
    fields = [field] if isinstance(field, str) else list(map(str, as_list(field, "fields")))
    rows = ChatRows(open_corpus(corpus, read_as=read_as, quotes=quotes), fields)
    loaded = load_all(tokenizers)
    formats, failures = _formats(loaded, chat_template)
    usable = [tokenizer for tokenizer in loaded if tokenizer.name in formats]
    with reporting(progress, "Checking") as show:
        tallies = _pass(rows, usable, Plan(formats, context, fast), executor, show)
        if any(each.distrusted for each in tallies.values()):
            tallies = _pass(rows, usable, Plan(formats, context, False), executor, show)
    failures |= {name: f"{name}: {each.failure}" for name, each in tallies.items() if each.failure}
    if len(failures) == len(loaded):
        raise ExplorerError(failures[loaded[0].name])
    tallies = {name: each for name, each in tallies.items() if name not in failures}
    _require_conversations(rows, next(iter(tallies.values())))
    return ChatReport(
        rows, {each.name: each for each in usable}, formats, tallies, context, failures
    )


def _formats(
    tokenizers: Sequence[Tokenizer], template: Template
) -> tuple[dict[str, Formats], dict[str, str]]:
    """Those of each tokenizer, and why the other tokenizers have none."""
    formats, failures = {}, {}
    for tokenizer in tokenizers:
        try:
            both = (ChatFormat.of(tokenizer, template, has_tools) for has_tools in (False, True))
            formats[tokenizer.name] = Formats(*both)
        except ExplorerError as error:
            failures[tokenizer.name] = str(error)
    return formats, failures


def _pass(
    rows: ChatRows, tokenizers: list[Tokenizer], plan: Plan, executor: Any, show: Progress
) -> dict[str, Tally]:
    done, size = 0, rows.corpus.size

    def advance(amount: int) -> None:
        nonlocal done
        show(done := done + amount, size)

    if not tokenizers:
        return {}
    if executor is None:
        return tally(rows.batches(), tokenizers, plan, advance)
    return _tally_shards(executor, rows.batches(), tokenizers, plan, advance)


def _tally_shards(
    executor: Any,
    batches: Iterator[Batch],
    tokenizers: list[Tokenizer],
    plan: Plan,
    advance: Callable[[int], None],
) -> dict[str, Tally]:
    """The conversations travel to the workers, so that one large file is shared among them too."""
    packed = list(map(Packed.of, tokenizers))
    shards = iter(lambda: list(islice(batches, _BATCHES_A_SHARD)), [])
    tasks = ((shard, packed, plan) for shard in shards)
    totals = {tokenizer.name: Tally() for tokenizer in tokenizers}
    with closing(in_order(executor, _tally_shard, tasks, _SHARDS_AT_ONCE)) as results:
        for tallies, amount in results:
            for name, part in tallies.items():
                totals[name].add(part)
            advance(amount)
    return totals


def _tally_shard(
    batches: list[Batch], packed: Iterable[Packed], plan: Plan
) -> tuple[dict[str, Tally], int]:
    tokenizers = [each.unpacked() for each in packed]
    return tally(batches, tokenizers, plan), sum(batch.progress for batch in batches)


def _require_conversations(rows: ChatRows, tally: Tally) -> None:
    if tally.tables or any(fault.cause != UNREADABLE for *_, fault in tally.faults):
        return
    if not tally.faults:
        raise ExplorerError("The corpus has no rows. Check the files.")
    source, line, fault = tally.faults[0]
    raise ExplorerError(
        f"No row is a conversation. In {rows.names[source]}, line {line}: {fault.detail}"
    )
