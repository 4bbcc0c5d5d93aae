import pytest

from explorer.ui.session import shelf
from tests.ui.tab import Server


@pytest.fixture
def server(monkeypatch, tmp_path):
    monkeypatch.setenv(shelf.DATA_VARIABLE, str(tmp_path / "data"))
    return Server(monkeypatch)
