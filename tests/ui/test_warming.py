"""What a first visit waits for."""

import subprocess
import sys
import threading

from explorer.ui import sidebar
from explorer.ui.session import choice


def test_compare_needs_no_chart_library():
    parts = "explorer.ui.app, explorer.ui.compare.details, explorer.ui.compare.live"
    code = f"import sys, {parts}; print('altair' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


def test_a_panel_is_drawn_while_another_tokenizer_loads(server, monkeypatch):
    released, load = threading.Event(), choice.load

    def held_up(spec, **options):
        assert spec.text == "bytes" or released.wait(60)
        return load(spec, **options)

    monkeypatch.setattr(choice, "load", held_up)
    monkeypatch.setattr(sidebar, "_FIRST_WAIT_SECONDS", 120)
    tab = server.open("compare", ["demo-byte-bpe", "bytes"])
    assert [panel["name"] for panel in tab.views["compare.tokens"]["panels"]] == ["bytes"]
    released.set()
    assert len(tab.finish().views["compare.tokens"]["panels"]) == 2
