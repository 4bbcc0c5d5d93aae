import huggingface_hub.hf_api  # noqa: F401 - Its import fixes the default address.
import pytest
from huggingface_hub import constants

from tests import fake_hub


@pytest.fixture
def server(monkeypatch, tmp_path):
    """A stand-in for the Hub, which the real client talks to."""
    server = fake_hub.start()
    template = server.url + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr(constants, "ENDPOINT", server.url)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path / "assets"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    yield server
    server.shutdown()
    server.server_close()
