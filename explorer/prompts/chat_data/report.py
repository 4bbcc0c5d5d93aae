"""What a check of chat data found."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from explorer.core.display import Drawable
from explorer.core.tokenizer import Tokenizer
from explorer.errors import ExplorerError
from explorer.prompts.chat import encode_chat
from explorer.prompts.chat.messages import Chat
from explorer.prompts.chat_data.rows import ChatRows
from explorer.prompts.chat_data.tallying import COUNTS, SKIPPING, Formats, Tally
from explorer.prompts.prompt import Prompt
from explorer.support.wording import counted, listed

if TYPE_CHECKING:
    import pandas as pd


class Finding(NamedTuple):
    tokenizer: str
    source: str
    line: int
    cause: str
    detail: str


class ChatReport(Drawable):
    drawn_by = "chat_data"

    def __init__(
        self,
        rows: ChatRows,
        tokenizers: Mapping[str, Tokenizer],
        formats: Mapping[str, Formats],
        tallies: Mapping[str, Tally],
        context: int,
        failures: dict[str, str],
    ) -> None:
        self.names = list(tallies)
        """The tokenizers that were measured. `failures` says why any other was not."""
        self.sources = rows.names
        self.context, self.failures = context, failures
        self.engines = {name: sorted(tally.engines) for name, tally in tallies.items()}
        self._rows, self._tokenizers, self._formats = rows, tokenizers, formats
        self._faults = {name: tally.faults for name, tally in tallies.items()}
        nothing = np.zeros((0, 2 + len(COUNTS)), np.int64)
        self._tables = {name: np.vstack([nothing, *each.tables]) for name, each in tallies.items()}

    def __repr__(self) -> str:
        rows = max(map(len, self._tables.values()))
        return (
            f"<Check of {counted(rows, 'conversation')} by {counted(len(self.names), 'tokenizer')}: "
            f"{counted(len(self.findings), 'finding')}>"
        )

    @cached_property
    def findings(self) -> list[Finding]:
        """By tokenizer, and then in the corpus's order."""
        return [
            Finding(name, self.sources[source], line, *fault)
            for name, faults in self._faults.items()
            for source, line, fault in faults
        ]

    @property
    def left_out(self) -> tuple[str, ...]:
        """What a folder held that was not read."""
        return self._rows.corpus.left_out

    def to_frame(self) -> pd.DataFrame:
        """A row a tokenizer. Tokens are counted before the context cuts anything."""
        import pandas as pd

        return pd.DataFrame(map(self._totals, self.names))

    def findings_frame(self) -> pd.DataFrame:
        """A row a finding: `tokenizer`, `source`, `line`, `cause` and `detail`."""
        import pandas as pd

        return pd.DataFrame(self.findings, columns=list(Finding._fields))

    def conversations(self) -> pd.DataFrame:
        """A row for each tokenizer and conversation, with its counts and whether it is `cut`."""
        import pandas as pd

        whole = np.vstack(list(self._tables.values()))
        frame = pd.DataFrame(whole, columns=["source", "line", *COUNTS])
        sizes = list(map(len, self._tables.values()))
        frame.insert(0, "tokenizer", np.repeat(np.array(self.names, object), sizes))
        return frame.assign(
            source=np.array(self.sources, object)[whole[:, 0]],
            reasoning_dropped=frame["reasoning_dropped"] > 0,
            cut=frame["tokens"] > self.context,
        )

    def chat(self, line: int, source: str | None = None) -> Chat:
        """A row's messages, and its variables for the template. The row is read again."""
        return self._rows.find(_place(source, self.sources, "source"), line)

    def prompt(self, line: int, tokenizer: str | None = None, source: str | None = None) -> Prompt:
        """A row as `encode_chat` gives it, whole, with the place where the context cuts it."""
        return self.prompt_of(self.chat(line, source), tokenizer)

    def prompt_of(self, chat: Chat, tokenizer: str | None = None) -> Prompt:
        """Likewise for a conversation that has been read."""
        name = self.names[_place(tokenizer, self.names, "tokenizer")]
        template = self._formats[name].of(chat).template
        options: Any = {**chat.variables, "chat_template": template, "max_length": self.context}
        return encode_chat(self._tokenizers[name], chat.messages, **options)

    def _totals(self, name: str) -> dict[str, Any]:
        tokens, template, loss, kept, dropped = self._tables[name][:, 2:].T
        count, total, cut = len(tokens), int(tokens.sum()), int((tokens > self.context).sum())
        faulty = {(source, line) for source, line, _ in self._faults[name]}
        skipped = sum(fault.cause in SKIPPING for *_, fault in self._faults[name])
        median, p95 = np.percentile(tokens, [50, 95]) if count else (np.nan, np.nan)
        return {
            "tokenizer": name,
            "conversations": count,
            "tokens": total,
            "template_tokens": int(template.sum()),
            "loss_tokens": int(loss.sum()),
            "template_share": template.sum() / total if total else np.nan,
            "loss_share": loss.sum() / total if total else np.nan,
            "length_p50": median,
            "length_p95": p95,
            "length_max": int(tokens.max(initial=0)),
            "over_context": cut / count if count else np.nan,
            "cut": cut,
            "tokens_cut": int(np.maximum(tokens - self.context, 0).sum()),
            "loss_tokens_cut": int((loss - kept).sum()),
            "no_loss": int((kept == 0).sum()),
            "reasoning_dropped": int(dropped.sum()),
            "faulty": len(faulty),
            "skipped": skipped,
        }


def _place(name: str | None, names: list[str], what: str) -> int:
    if name is None and len(names) == 1:
        return 0
    if name not in names:
        raise ExplorerError(f"Name the {what}: one of {listed(names)}.")
    return names.index(name)
