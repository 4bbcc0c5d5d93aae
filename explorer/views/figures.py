"""Charts as files, drawn without a browser or a network."""

from pathlib import Path
from typing import Any

import vl_convert

_WIDTH = 640
_PAGE_WIDTH = 420
"""So that its text can still be read at the width of an article."""


def sized(chart: Any, width: int = _WIDTH) -> Any:
    """On a page a chart fills its column. Elsewhere it needs a width of its own."""
    import altair as alt

    return chart.properties(width=width) if chart.width in (alt.Undefined, "container") else chart


def to_svg(chart: Any) -> str:
    return vl_convert.vegalite_to_svg(sized(chart).to_dict(validate=False), allowed_base_urls=[])


def to_png(chart: Any) -> bytes:
    return vl_convert.vegalite_to_png(
        sized(chart).to_dict(validate=False), scale=3, allowed_base_urls=[]
    )


def to_pdf(chart: Any) -> bytes:
    """With its text as text, and its fonts inside."""
    spec = sized(chart, _PAGE_WIDTH).to_dict(validate=False)
    return vl_convert.vegalite_to_pdf(spec, allowed_base_urls=[])


def save(chart: Any, path: Path) -> None:
    """As the name's ending says: `.pdf`, `.png` or `.svg`."""
    write = {".pdf": to_pdf, ".png": to_png}.get(path.suffix.lower())
    path.write_bytes(write(chart) if write else to_svg(chart).encode())
