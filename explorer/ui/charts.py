"""Charts on a page."""

import re
from functools import partial
from typing import Any

import streamlit as st

from explorer.ui.tables import download
from explorer.views import figures
from explorer.views.palette import PICK


def clicked(event: Any) -> dict[str, Any] | None:
    """The point that a chart's selection holds."""
    return next(iter(event["selection"].get(PICK) or []), None)


def show_chart(chart: Any, key: str, file_name: str | None = None, **options: Any) -> Any:
    """Draw an Altair chart from `views`, with its downloads. The options are `st.altair_chart`'s."""
    name = re.sub(r"\W+", "-", file_name or key, flags=re.ASCII)[:60]
    with st.container(gap=None, key=f"te-chart-{key}"):
        event = st.altair_chart(chart, key=key, **options)
        with st.container(horizontal=True, horizontal_alignment="right", key=f"te-files-{key}"):
            for kind, write in (("svg", figures.to_svg), ("png", figures.to_png)):
                download(kind.upper(), partial(write, chart), f"{name}.{kind}", f"{key}.{kind}")
    return event
