"""Charts with a column a tokenizer stay readable as files."""

from xml.etree import ElementTree

import pytest

from explorer import charts
from explorer.views import figures


@pytest.mark.parametrize("draw", [charts.audits, charts.overlap, charts.intersections])
def test_columns_share_the_whole_width(draw):
    svg = ElementTree.fromstring(figures.to_svg(draw(["demo-byte-bpe", "demo-wordpiece"])))
    assert int(svg.get("width")) > 600
