"""The token view as HTML that carries its own script, style and data."""

import base64
import uuid
from html import escape
from itertools import islice
from typing import Any

from explorer.core.tokenization import Tokenization
from explorer.views.tokens.chips import Chip, chips, figures_line
from explorer.views.tokens.view import module, panels_of, payload, style

_STILL_CHIPS = 1500


def page_html(value: Any) -> str:
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>Tokenizer Explorer</title>
<style>
:root {{ color-scheme: light dark }}
body {{ max-width: 1300px; margin: 2rem auto; padding: 0 1rem }}
</style>
{embedded_html(value)}
</html>
"""


def embedded_html(value: Any, element_id: str | None = None) -> str:
    """Plain spans, which the script replaces. They are what an untrusted notebook shows."""
    element_id = element_id or new_id()
    panels = panels_of(value)
    data = base64.b64encode(payload(value.text, panels)).decode()
    still = "".join(
        _still(name, cut) for name, cut in panels.items() if isinstance(cut, Tokenization)
    )
    return (
        f'<div id="{element_id}" class="tv-saved tex2jax_ignore mathjax_ignore">{still}</div>\n'
        f"<style>{style()}</style>\n"
        f'<script type="module">\n{module("page")}'
        f'page(document.getElementById("{element_id}"), "{data}");\n</script>'
    )


def new_id() -> str:
    return f"tokens-{uuid.uuid4().hex}"


def _still(name: str, cut: Tokenization) -> str:
    def span(chip: Chip) -> str:
        struck = "; text-decoration: line-through" if chip.role in ("dropped", "truncated") else ""
        look = f"background-color: {chip.fill}; color: #111; margin-right: 2px{struck}"
        count = f"<sup>{chip.tokens}</sup>" if chip.tokens > 1 else ""
        end = "<br>" if chip.ends_line else "\u200b"
        return f'<span style="{look}" title="{chip.role}">{escape(chip.label)}{count}</span>{end}'

    shown = list(islice(chips(cut), _STILL_CHIPS + 1))
    more = " … the rest shows where scripts may run." if len(shown) > _STILL_CHIPS else ""
    spans = "".join(map(span, shown[:_STILL_CHIPS]))
    return (
        f"<p><b>{escape(name)}</b> {figures_line(cut)}</p>"
        f'<p dir="auto" style="font-family: monospace; line-height: 1.8">{spans}{more}</p>'
    )
