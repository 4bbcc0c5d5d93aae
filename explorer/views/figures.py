"""Charts as files, drawn without a browser or a network."""

from typing import Any

import vl_convert

WIDTH = 640


def to_svg(chart: Any) -> str:
    return vl_convert.vegalite_to_svg(_standalone(chart), allowed_base_urls=[])


def to_png(chart: Any) -> bytes:
    return vl_convert.vegalite_to_png(_standalone(chart), scale=3, allowed_base_urls=[])


def _standalone(chart: Any) -> dict[str, Any]:
    """On a page a chart fills its column. In a file it needs a width of its own."""
    spec = chart.to_dict(validate=False)
    if spec.get("width") == "container":
        del spec["width"]
    view = spec.setdefault("config", {}).setdefault("view", {})
    view.update(continuousWidth=WIDTH, discreteWidth=WIDTH)
    return spec
