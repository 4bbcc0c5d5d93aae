"""A value's sentences, tables, charts and tokens as HTML that needs no kernel and no network."""

import base64
import html
from importlib import import_module
from typing import Any

import pandas as pd
from markupsafe import Markup

from explorer.core.display import Drawable
from explorer.views import figures, tables

_ROWS = 30
_STYLE = "<style>div.te-result table :is(td, th) { text-align: left }</style>"


def to_html(value: Drawable) -> str:
    parts = import_module(f"explorer.views.{value.drawn_by}").parts(value)
    # Jupyter would typeset whatever stands between two dollar signs.
    return f'{_STYLE}<div class="te-result tex2jax_ignore mathjax_ignore">{"".join(map(_part, parts))}</div>'


def _part(part: Any) -> str:
    if isinstance(part, Markup):
        return str(part)
    if isinstance(part, str):
        return f'<p style="white-space: pre-wrap">{html.escape(part)}</p>'
    if isinstance(part, pd.DataFrame):
        with pd.option_context("display.max_colwidth", None):
            return tables.for_display(part).to_html(
                index=False, border=0, max_rows=_ROWS, na_rep="–", float_format="{:,.4g}".format
            )
    if isinstance(part, Drawable):
        return part._repr_html_()
    picture = base64.b64encode(figures.to_svg(part).encode()).decode()
    return f'<p><img alt="Chart" src="data:image/svg+xml;base64,{picture}"></p>'
