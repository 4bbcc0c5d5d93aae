"""Downloads, refusals and working offline, with the real client and a stand-in server."""

import huggingface_hub
import pytest
from huggingface_hub import constants

import explorer
from explorer import ExplorerError
from explorer.errors import OfflineError
from explorer.loading.sources import hub
from tests import fake_hub
from tests.canary import fixtures as canary
from tests.data import GOLDEN


def test_only_tokenizer_files_come_down_with_progress_and_the_token(server, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_example")
    seen = []
    tokenizer = explorer.load("fake/good", progress=lambda *report: seen.append(report))
    size = len(fake_hub.FILES["tokenizer.json"])
    assert seen[-1] == ("tokenizer.json", size, size)
    assert tokenizer.describe()["source"] == f"fake/good@{fake_hub.COMMIT}"
    assert not any("safetensors" in path for path, _ in server.requests)
    assert server.requests[0][1] == "Bearer hf_example"


def test_a_repo_is_asked_about_once_a_day_and_serves_offline_after(server, monkeypatch):
    first = explorer.load("fake/good")
    server.requests.clear()
    assert explorer.load("fake/good") is first and not server.requests
    monkeypatch.setattr(hub, "_FRESH_SECONDS", 0)
    assert explorer.load("fake/good") is first and server.requests
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert explorer.load("fake/good") is first


def test_files_that_transformers_cached_serve_offline(server, monkeypatch):
    huggingface_hub.hf_hub_download("fake/theirs", "tokenizer.json")
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert explorer.load("fake/theirs").n_words == explorer.load("demo-byte-bpe").n_words
    with pytest.raises(OfflineError, match="HF_HUB_OFFLINE is set"):
        explorer.load("fake/never")


@pytest.mark.parametrize(
    ("repo", "message"),
    [
        ("gated", "is gated. Accept its terms .* HF_TOKEN"),
        ("missing", "no Hub repo .* Check the spelling"),
        ("branchless@v9", "no revision v9"),
        ("disabled", "has disabled"),
        ("limited", "rate limit .* Wait 241 seconds"),
        ("broken", "503 .* Try again later"),
        ("weights", "weights, but no tokenizer files"),
        ("huge", "the limit is 200,000,000"),
        ("cut", "cut off"),
    ],
)
def test_each_refusal_has_its_remedy(server, repo, message):
    with pytest.raises(ExplorerError, match=message):
        explorer.load(f"fake/{repo}")


def test_a_token_that_is_refused_is_not_taken_for_a_missing_repo(server, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    with pytest.raises(ExplorerError, match="if the repo is private"):
        explorer.load("fake/private")
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", False)
    monkeypatch.setenv("HF_TOKEN", "hf_example")
    with pytest.raises(ExplorerError, match="token is invalid or has expired"):
        explorer.load("fake/private")


def test_an_unreachable_hub_is_called_that(server):
    server.shutdown()
    server.server_close()
    with pytest.raises(OfflineError, match="Could not reach"):
        explorer.load("fake/good")


def test_a_repo_with_only_a_nemo_gives_its_tokenizer_without_its_weights(
    server, tmp_path, monkeypatch
):
    (tmp_path / "repo").mkdir()
    archive = canary.write_archive(
        tmp_path / "repo/flash.nemo", canary.members(), weights=2 * 10**9
    )
    server.folders["flash"] = archive.parent
    assert explorer.load("fake/flash").text_to_ids("Hallo Welt", "de") == [1548, 1541]
    assert server.sent < 2_000_000
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert explorer.load("fake/flash", lang="de").encode("Hallo Welt") == [1548, 1541]


@pytest.mark.parametrize(
    ("repo", "name", "cause"),
    [
        ("whole", "canary2_aggregate.nemo", "only whole"),
        ("old", "canary1_aggregate_gzip.nemo", "gzipped"),
    ],
)
def test_a_nemo_whose_weights_cannot_be_skipped_is_left_on_the_hub(server, repo, name, cause):
    server.folders[repo] = GOLDEN / "canary"
    with pytest.raises(ExplorerError, match=f"{cause}.*give its path"):
        explorer.load(f"fake/{repo}/{name}")
    assert server.sent <= 1 << 16


@pytest.fixture
def repo(server, tmp_path):
    server.folders["mine"] = tmp_path / "repo"
    explorer.load("demo-wordpiece").save(tmp_path / "repo")
    return f"fake/mine@{fake_hub.COMMIT}"


@pytest.mark.parametrize(("status", "message"), [(503, "Try again"), (429, "Wait 241 seconds")])
def test_half_a_download_is_never_served(server, repo, status, message, monkeypatch):
    server.failing["tokenizer_config.json"] = status
    with pytest.raises(OfflineError, match=message):
        explorer.load(repo)
    assert sum("tokenizer_config" in path for path, _ in server.requests) == 1
    with monkeypatch.context() as offline, pytest.raises(OfflineError):
        offline.setattr(constants, "HF_HUB_OFFLINE", True)
        explorer.load(repo)
    server.failing.clear()
    assert explorer.load(repo).roles == explorer.load("demo-wordpiece").roles


def test_an_expired_token_does_not_block_a_cached_copy(server, monkeypatch):
    first = explorer.load("fake/good")
    monkeypatch.setattr(hub, "_FRESH_SECONDS", 0)
    monkeypatch.setenv("HF_TOKEN", "hf_expired")
    monkeypatch.setitem(fake_hub.REFUSALS, "good", (401, "RepoNotFound"))
    assert explorer.load("fake/good") is first


def test_a_repo_of_two_models_names_their_folders(server, tmp_path):
    server.folders["rag"] = folder = tmp_path / "rag"
    for name in ("question_encoder_tokenizer", "generator_tokenizer"):
        explorer.load("demo-wordpiece").save(folder / name)
    (folder / "config.json").write_text('{"model_type": "rag"}')
    with pytest.raises(ExplorerError, match="Try fake/rag/generator_tokenizer, fake/rag/question"):
        explorer.load("fake/rag")
    assert explorer.load("https://huggingface.co/fake/rag/tree/main/generator_tokenizer").n_words
    with pytest.raises(ExplorerError, match="no file or folder absent"):
        explorer.load("fake/rag/absent")


@pytest.mark.hub
def test_roles_of_a_python_class():
    tokenizer = explorer.load("facebook/wav2vec2-base-960h")
    assert (tokenizer.bos_id, tokenizer.eos_id, tokenizer.pad_id) == (1, 2, 0)
    cut = tokenizer.tokenize("HELLO A")
    assert (cut.substrings, tokenizer.decode(cut.ids)) == (list("HELLO A"), "HELLO A")


def test_a_mirror_that_lists_no_sizes(server):
    server.folders["mirror"] = GOLDEN / "canary"
    assert explorer.load("fake/mirror/en").n_words == 256
    assert explorer.load("fake/mirror/canary2_aggregate.nemo").n_words == 2080
