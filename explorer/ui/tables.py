"""Tables on a page, and their downloads."""

import re
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from explorer.views import tables

_PAGE_ROWS = 5000
_LONGEST_NAME = 80


def show_table(
    frame: pd.DataFrame, key: str, *, exact: tuple[str, ...] = (), **options: Any
) -> int | None:
    """Show a frame, a page at a time if it is long. Its cells are never read as Markdown.

    `exact` names the columns that hold tokens or text, in which every character is made visible.
    With `on_select="rerun"`, gives the position in `frame` of the chosen row.
    """
    body, first = st.container(), 0
    selectable = "on_select" in options
    if selectable or len(frame) > _PAGE_ROWS:
        key = (
            f"{key}.{_fingerprint(frame)}"  # A page or a chosen row means nothing among other rows.
        )
    if len(frame) > _PAGE_ROWS:
        pages = -(-len(frame) // _PAGE_ROWS)
        first = (st.pagination(pages, key=f"{key}.page") - 1) * _PAGE_ROWS
    shown = tables.for_display(frame.iloc[first : first + _PAGE_ROWS], exact=exact)
    options["column_config"] = _headed(shown, options.get("column_config", {}))
    options = {"hide_index": True, "placeholder": "–", **options}
    if selectable:
        options.setdefault("selection_mode", "single-row")
    event: Any = body.dataframe(shown, key=f"{key}.{first}" if first else key, **options)
    rows = [row for row in event.selection.rows if row < len(shown)] if selectable else []
    return first + rows[0] if rows else None


def _fingerprint(frame: pd.DataFrame) -> int:
    """Tells rows apart by their order, and by the cells of a sample."""
    sample = frame.iloc[:: max(1, len(frame) // 50)].to_numpy().tolist()
    return hash((pd.util.hash_pandas_object(frame.index).to_numpy().tobytes(), str(sample)))


def _headed(frame: pd.DataFrame, config: Mapping[str, Any]) -> dict[str, Any]:
    """`byte_start` is headed "Byte start", unless the configuration gives a label."""

    def headed(name: str) -> Any:
        own = config.get(name, {})
        if (
            not isinstance(own, dict)
            or own.get("label")
            or not name.replace(" ", "").isidentifier()
        ):
            return own
        return own | {"label": name[:1].upper() + name[1:].replace("_", " ")}

    return {name: headed(name) for name in frame.columns}


def file_name(*parts: object) -> str:
    """A name, without its extension, that says what a download holds and suits any system."""
    words = "-".join(str(part) for part in parts if part)
    return re.sub(r"[^\w.+]+", "-", words)[:_LONGEST_NAME].strip("-.") or "download"


def downloads(frame: Callable[[], pd.DataFrame], name: str, key: str) -> None:
    """CSV, JSON and Parquet, made only when one is asked for."""
    with st.container(horizontal=True, gap="medium", width="content"):
        for extension, write in tables.FORMATS.items():
            label = extension.title() if extension == "parquet" else extension.upper()
            data = partial(lambda write: write(frame()), write)
            download(label, data, f"{name}.{extension}", f"{key}.{extension}")


def download(label: str, data: Callable[[], bytes | str], name: str, key: str) -> None:
    st.download_button(
        label,
        data,
        name,
        key=key,
        icon=":material/download:",
        type="tertiary",
        on_click="ignore",
    )
