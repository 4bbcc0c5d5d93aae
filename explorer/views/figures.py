"""Charts as files, drawn without a browser or a network."""

from typing import Any

import altair as alt
import vl_convert

_WIDTH = 640


def sized(chart: Any) -> Any:
    """On a page a chart fills its column. Elsewhere it needs a width of its own."""
    return chart.properties(width=_WIDTH) if chart.width in (alt.Undefined, "container") else chart


def to_svg(chart: Any) -> str:
    return vl_convert.vegalite_to_svg(sized(chart).to_dict(validate=False), allowed_base_urls=[])


def to_png(chart: Any) -> bytes:
    return vl_convert.vegalite_to_png(
        sized(chart).to_dict(validate=False), scale=3, allowed_base_urls=[]
    )
