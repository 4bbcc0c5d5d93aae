"""A workspace as JSON. The browser keeps the whole, and a link carries one page's public part."""

from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qs, urlencode

from explorer.errors import ExplorerError
from explorer.ui.session import selection
from explorer.ui.session.history import overwrite
from explorer.ui.session.values import Value
from explorer.ui.session.workspace import current
from explorer.views.links import pack, unpack


@dataclass
class Snapshot:
    tokenizers: list[dict[str, Any]] = field(default_factory=list)
    """Each as `Choice.record` gives it."""
    linked: dict[str, Any] = field(default_factory=dict)
    unlinked: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def take(cls) -> "Snapshot":
        records = [choice.record() for choice in selection.choices()]
        return cls(records, dict(current().linked), dict(current().unlinked))

    def restore(self) -> None:
        """Into a new workspace."""
        current().linked.update(self.linked)
        current().unlinked.update(self.unlinked)
        selection.restore(self.tokenizers)

    def shareable(self, page: str) -> "Snapshot":
        public = [record for record in self.tokenizers if record["kind"] == "public"]
        return Snapshot(public, {key: self.linked[key] for key in _keys(self.linked, page)})

    def as_query(self) -> str:
        options = {each["name"]: each["options"] for each in self.tokenizers if each["options"]}
        names = [each["name"] for each in self.tokenizers]
        return urlencode({"t": names, "s": pack(options, self.linked)}, doseq=True, safe="/")


def open_link(query: str, page: str) -> None:
    """Take a link's tokenizers and its page's values. Undo offers those that they replace."""
    fields = parse_qs(query)
    options: dict[str, Any] = {}
    try:
        if "s" in fields:
            options, values = unpack(fields["s"][-1])
            keys = {*_keys(current().linked, page), *values}
            overwrite(
                "The page before the link", {_Raw(key, None): values.get(key) for key in keys}
            )
    except ExplorerError as error:  # A damaged state still leaves the tokenizers.
        selection.report(str(error))
    if "t" in fields:
        selection.choose(fields["t"], options)


class _Raw(Value[Any]):
    """A linked value whose declaration is not at hand. None stands for its default."""

    def get(self, workspace: Any = None) -> Any:
        return current().linked.get(self.key)

    def set(self, value: Any, workspace: Any = None) -> None:
        if value is None:
            self.reset()
        else:
            super().set(value)


def _keys(values: dict[str, Any], page: str) -> list[str]:
    return sorted(key for key in values if key.startswith(f"{page}."))
