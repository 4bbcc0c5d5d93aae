"""Charts on a page."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from explorer.ui.session import widgets
from explorer.ui.tables import download, file_name
from explorer.views import figures
from explorer.views.palette import PICK

_WRITERS: dict[str, Callable[[Any], bytes | str]] = {
    "svg": figures.to_svg,
    "png": figures.to_png,
    "pdf": figures.to_pdf,
}


def show_chart(
    chart: Any,
    key: str,
    name: str,
    on_click: Callable[[dict[str, Any]], None] | None = None,
    **options: Any,
) -> None:
    """Draw an Altair chart from `views`, with downloads under this name.

    `on_click` is given the point that was clicked. The options are `st.altair_chart`'s.
    """

    def selected(event: Any) -> None:
        if on_click and (points := event["selection"].get(PICK)):
            on_click(points[0])

    if on_click:
        options["on_select"] = widgets.listener(key, selected)
    with st.container(gap=None, key=f"te-chart-{key}"):
        st.altair_chart(chart, key=key, **options)
        with st.container(horizontal=True, horizontal_alignment="right", key=f"te-files-{key}"):
            for kind, write in _WRITERS.items():
                saved = f"{file_name(name)}.{kind}"
                download(kind.upper(), partial(write, chart), saved, f"{key}.{kind}")
