"""Charts on a page."""

from typing import Any

import streamlit as st


def show_chart(chart: Any, key: str, **options: Any) -> Any:
    """Draw an Altair chart from `views`. The options are `st.altair_chart`'s."""
    return st.altair_chart(chart, key=key, **options)
