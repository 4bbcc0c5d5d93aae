from xml.etree import ElementTree

import altair as alt
import pandas as pd
import pytest
from hypothesis import given

import explorer
from explorer.views import figures
from explorer.views.tables import visible
from tests.families import texts


def chip_labels(text, tokenizer, **options):
    """Left to right and top to bottom, each with its x."""
    root = ElementTree.fromstring(explorer.load(tokenizer).tokenize(text).to_svg(**options))
    labels = [e for e in root.findall("{*}text") if e.get("text-anchor") == "middle"]
    return [(e.text.removeprefix("◌"), float(e.get("x"))) for e in labels]


@given(text=texts)
def test_an_svg_is_well_formed_and_shows_every_character_once(text):
    shown = "".join(label for label, _ in chip_labels(text, "demo-byte-bpe"))
    assert sorted(shown) == sorted(visible(text).replace("◌", ""))


def test_right_to_left_lines_read_from_the_right_and_numbers_from_the_left():
    assert "".join(label for label, _ in chip_labels("אב 12 ג", "bytes")) == "ג␣12␣בא"


def test_a_token_wider_than_the_picture_stays_inside_it():
    labels = chip_labels("x" * 300, "demo-wordpiece", width=300)
    assert "".join(label for label, _ in labels) == "x" * 300
    assert all(0 < x < 300 for _, x in labels)


def test_a_long_text_is_refused_for_a_picture():
    with pytest.raises(explorer.ExplorerError, match="export HTML"):
        explorer.compare("a" * 20_001, ["bytes"]).to_svg()


def test_charts_become_files():
    chart = alt.Chart(pd.DataFrame({"x": [1], "y": ["<owl>"]})).mark_bar().encode(x="x", y="y")
    assert "<owl>" in "".join(ElementTree.fromstring(figures.to_svg(chart)).itertext())
    assert figures.to_png(chart.properties(width="container")).startswith(b"\x89PNG")
