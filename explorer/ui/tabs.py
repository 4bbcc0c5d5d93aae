"""Tabs of which only the open one runs."""

from collections.abc import Callable, Mapping
from typing import Any

from explorer.ui.messages import errors_shown
from explorer.ui.session import Value, widgets


def draw_tabs(
    panels: Mapping[str, Callable[..., str | None]], open_tab: Value[str], *arguments: Any
) -> str:
    """Call the open tab's panel with the arguments, and give the Python that it offers."""
    name, container = widgets.tabs(open_tab, list(panels))
    with container, errors_shown():
        return panels[name](*arguments) or ""
    return ""
