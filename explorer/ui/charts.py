"""Charts on a page."""

from functools import partial
from typing import Any

import streamlit as st

from explorer.ui.tables import download
from explorer.views import figures


def show_chart(chart: Any, key: str, **options: Any) -> Any:
    """Draw an Altair chart from `views`, with its downloads. The options are `st.altair_chart`'s."""
    with st.container(gap=None, key=f"te-chart-{key}"):
        event = st.altair_chart(chart, key=key, **options)
        with st.container(horizontal=True, horizontal_alignment="right", key=f"te-files-{key}"):
            for kind, write in (("svg", figures.to_svg), ("png", figures.to_png)):
                download(kind.upper(), partial(write, chart), f"chart.{kind}", f"{key}.{kind}")
    return event
