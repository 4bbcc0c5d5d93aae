"""Showing text that may hold users' words. Streamlit's own text elements would rewrite it."""

import html
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Literal

import streamlit as st

from explorer.errors import ExplorerError
from explorer.support.text import clean


def notice(tone: Literal["error", "warning", "info", "success"], text: str) -> None:
    role = "alert" if tone == "error" else "note"
    st.html(f'<div class="te-notice te-{tone}" role="{role}">{escape(text)}</div>')


def toast(text: str) -> None:
    st.toast(
        re.sub(r"[!-/:-@\[-`{-~]", lambda mark: f"&#{ord(mark[0])};", clean(text)), duration="long"
    )


def plain(text: str) -> None:
    st.html(f'<div class="te-plain">{escape(text)}</div>')


def caption(text: str) -> None:
    st.html(f'<div class="te-caption">{escape(text)}</div>')


def facts(rows: Mapping[str, object]) -> None:
    """Labelled values, leaving out those that are None."""
    items = "".join(
        f"<dt>{escape(label)}</dt><dd>{escape(str(value))}</dd>"
        for label, value in rows.items()
        if value is not None
    )
    st.html(f'<dl class="te-facts">{items}</dl>')


def literal(text: str) -> str:
    """For widget labels, which are always Markdown: a code span, inside which nothing is read."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {' '.join(clean(text).splitlines())} {fence}"


def escape(text: str) -> str:
    return html.escape(clean(text)).replace("\n", "&#10;")


class Unfinished(Exception):
    """Ends a page or a tab that has nothing to show yet, and says why."""


@contextmanager
def errors_shown() -> Iterator[None]:
    """Show an `ExplorerError` where it happened, and go on after the block."""
    try:
        yield
    except ExplorerError as error:
        notice("error", str(error))
    except Unfinished as reason:
        notice("info", str(reason))
