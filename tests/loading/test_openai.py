"""OpenAI's rank files, downloaded from a stand-in server on loopback."""

import hashlib
import socket

import pytest
import requests
import tiktoken.load

import explorer
from explorer.errors import OfflineError
from explorer.loading.files import File
from explorer.loading.sources import openai
from tests import fake_hub

RANKS = File("tokenizer.json", fake_hub.FILES["tokenizer.json"])


@pytest.fixture
def answer_from(monkeypatch, tmp_path):
    """Send every request, tiktoken's too, to this address on loopback."""
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(tmp_path))
    session = requests.Session()
    session.trust_env = False
    return lambda url: monkeypatch.setattr(requests, "get", lambda _, **kw: session.get(url, **kw))


@pytest.fixture
def server():
    server = fake_hub.start()
    yield server
    server.shutdown()
    server.server_close()


def test_a_download_shows_progress_and_lands_where_tiktoken_looks(server, answer_from):
    answer_from(f"{server.url}/fake/good/{RANKS.name}")
    seen = []
    for _ in range(2):
        openai.prefetch("r50k_base", RANKS.sha256, lambda *report: seen.append(report))
    assert seen[-1] == ("r50k_base.tiktoken", len(RANKS.data), len(RANKS.data))
    address = openai._ADDRESS.format("r50k_base")
    assert tiktoken.load.read_file_cached(address, RANKS.sha256) == RANKS.data
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("repo", "message"),
    [("good", "changed on its way"), ("cut", "Could not"), ("broken", "Could not")],
)
def test_a_failed_download_leaves_nothing_behind(server, answer_from, tmp_path, repo, message):
    answer_from(f"{server.url}/fake/{repo}/{RANKS.name}")
    with pytest.raises(OfflineError, match=message):
        explorer.load("tiktoken:p50k_edit")
    assert not list(tmp_path.iterdir())


def test_a_silent_server_is_given_up_on(answer_from, monkeypatch):
    monkeypatch.setattr(openai, "_SILENT_SECONDS", 0.05)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        answer_from(f"http://127.0.0.1:{silent.getsockname()[1]}")
        with pytest.raises(OfflineError, match=r"Timeout.*TIKTOKEN_CACHE_DIR"):
            explorer.load("tiktoken:p50k_edit")


@pytest.mark.openai
def test_two_names_for_one_id_do_not_shrink_the_base():
    assert explorer.load("o200k_harmony").vocabulary.base_size == 199_998


@pytest.mark.openai
def test_an_encoding_has_the_hash_of_its_rank_file():
    tokenizer = explorer.load("cl100k_base")
    ranks = tokenizer.files()["tokenizer.tiktoken"]
    assert tokenizer.describe()["sha256"] == hashlib.sha256(ranks).hexdigest()
