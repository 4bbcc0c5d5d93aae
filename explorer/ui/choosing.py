"""Choosing one of the selected tokenizers."""

from collections.abc import Sequence
from typing import Any

from explorer.ui.messages import Unfinished
from explorer.ui.session import Derived, Value, selection, widgets
from explorer.views.palette import short_labels


def choose_tokenizer(
    label: str, source: Value[str], names: Sequence[str], first: int = 0, **looks: Any
) -> int:
    """Gives its place in `names`. For a choice that has left the selection, that is `first`."""
    labels, wanted = short_labels(names), source.get()
    awaited = wanted not in names and wanted in (choice.name for choice in selection.pending())
    by_label = {short: name for name, short in labels.items()}  # Some links hold the label.
    name = wanted if wanted in names or awaited else by_label.get(wanted, names[first])
    options = [*names, name] if awaited else names
    shown = Derived(source.key, name, source.set)
    widgets.selectbox(label, shown, options, format_func=short_labels(options).get, **looks)
    if awaited:
        raise Unfinished(f"{name} is still loading.")
    return names.index(name)
