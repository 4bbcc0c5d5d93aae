"""Planted rare tokens are found in every layout, and a model without footing is refused."""

import json
import random
import tracemalloc

import numpy as np
import pytest
from click.testing import CliRunner

import explorer
from explorer import ExplorerError
from explorer.analysis.embeddings import NoFootingError, undertrained
from explorer.cli.undertrained import undertrained as command
from tests.analysis.weights import (
    IMPOSSIBLE,
    INPUT,
    OUTPUT,
    RARE,
    ROWS,
    TOKENIZER,
    WIDTH,
    decayed,
    noise,
    pushed,
    write_file,
    write_model,
)
from tests.loading.conftest import server  # noqa: F401

WORDPIECE = explorer.load("demo-wordpiece")


def candidates(result):
    return sorted(result.candidates()["id"])


@pytest.mark.parametrize("sharded", [False, True])
@pytest.mark.parametrize(("dtype", "error"), [("F32", 1e-6), ("F16", 1e-3), ("BF16", 1e-2)])
def test_tied_rows_score_their_distance_from_the_unused(tmp_path, dtype, error, sharded):
    matrix = pushed()
    result = undertrained(write_model(tmp_path, {INPUT: matrix}, dtype, sharded=sharded))
    mean = matrix[IMPOSSIBLE].mean(0)
    expected = 1 - matrix @ mean / np.linalg.norm(matrix, axis=1) / np.linalg.norm(mean)
    frame = result.to_frame()
    assert frame["score"].is_monotonic_increasing
    assert frame.sort_values("id")["piece"].tolist() == TOKENIZER.vocabulary.pieces
    assert frame["score"].to_numpy() == pytest.approx(expected[frame["id"]], abs=error)
    assert (result.tied, result.unused, candidates(result)) == (True, IMPOSSIBLE, RARE)


@pytest.mark.parametrize(
    ("tensors", "tied", "measure", "tensor"),
    [
        ({INPUT: pushed(), OUTPUT: pushed()}, True, "cosine distance", INPUT),
        ({OUTPUT: pushed()}, True, "cosine distance", OUTPUT),
        ({INPUT: decayed(), OUTPUT: pushed()}, False, "norm", INPUT),
        ({INPUT: noise(), OUTPUT: pushed()}, False, "cosine distance", OUTPUT),
    ],
    ids=["a copy", "only the output", "weight decay", "no weight decay"],
)
def test_the_matrix_that_shows_unused_rows_is_read(tmp_path, tensors, tied, measure, tensor):
    result = undertrained(write_model(tmp_path, tensors, sharded=True))
    assert (result.tied, result.measure, result.tensor) == (tied, measure, tensor)
    assert candidates(result) == RARE


def test_an_untied_model_without_its_head(tmp_path):
    write_model(tmp_path, {INPUT: decayed()})
    (tmp_path / "config.json").write_text('{"text_config": {"tie_word_embeddings": false}}')
    assert undertrained(tmp_path).scores == pytest.approx(np.linalg.norm(decayed(), axis=1))


def test_untied_norms_with_no_unused_rows_are_marked_as_unchecked(tmp_path):
    tensors = {INPUT: decayed([]), OUTPUT: noise()}
    result = undertrained(write_model(tmp_path, tensors, tokenizer=WORDPIECE))
    assert candidates(result) == RARE and "no row is known to be unused" in result.notes[0]


def test_the_longer_tokens_that_a_candidate_is_part_of(tmp_path):
    result = undertrained(write_model(tmp_path, {INPUT: pushed()}))
    longer = result.candidates().set_index("text")["part_of"]
    texts = [data.decode(errors="backslashreplace") for data in TOKENIZER.vocabulary.bytes]
    for part in (" th", "ing"):
        assert sorted(longer[part]) == sorted(t for t in texts if part in t and t != part)
    page = result._repr_html_()
    assert page.count("<img") == 2 and "␣the" in page


def test_rows_without_a_token_are_footing_and_are_reported(tmp_path):
    size = WORDPIECE.n_words
    spare = list(range(size, size + 8))
    write_model(tmp_path, {INPUT: pushed(spare, size + 8)}, tokenizer=WORDPIECE)
    result = undertrained(tmp_path)
    assert result.rows_without_token == result.unused == spare
    assert f"The matrix has 8 rows with no token: {size}-{size + 7}." in result.notes
    assert (len(result.to_frame()), candidates(result)) == (size, RARE)


def test_a_token_without_a_row_comes_first(tmp_path):
    write_model(tmp_path, {INPUT: pushed()})
    result = undertrained(tmp_path, TOKENIZER.with_added_tokens(["[SELF]"]))
    first = result.to_frame().iloc[0]
    assert (first["piece"], np.isnan(first["score"])) == ("[SELF]", True)
    assert result.tokens_without_row == [ROWS] and "[SELF]" in result.notes[-1]


def test_without_known_rows_the_user_names_some(tmp_path):
    write_model(tmp_path, {INPUT: pushed([50, 51], WORDPIECE.n_words)}, tokenizer=WORDPIECE)
    with pytest.raises(NoFootingError, match="no row is known to be unused"):
        undertrained(tmp_path)
    assert candidates(undertrained(tmp_path, unused=range(50, 52))) == RARE
    with pytest.raises(
        NoFootingError, match=r"Nothing sets 2 rows named as unused \(60-61\) apart"
    ):
        undertrained(tmp_path, unused=[60, 61])
    with pytest.raises(ExplorerError, match="-1 is no row"):
        undertrained(tmp_path, unused=[-1])


def test_padding_of_zeros_is_no_footing(tmp_path):
    matrix = np.pad(noise(WORDPIECE.n_words), [(0, 8), (0, 0)])
    with pytest.raises(NoFootingError, match="The matrix has 8 rows with no token"):
        undertrained(write_model(tmp_path, {INPUT: matrix}, tokenizer=WORDPIECE))


def test_a_tensor_with_another_name_is_asked_for(tmp_path):
    write_model(tmp_path, {"table": pushed()})
    with pytest.raises(ExplorerError, match=rf"Cannot tell which.*table \({ROWS:,} × 256\)"):
        undertrained(tmp_path)
    assert candidates(undertrained(tmp_path, tensor="table")) == RARE


def cut_off(path):
    path.write_bytes(path.read_bytes()[: ROWS * WIDTH])


def index_that_leaves_the_folder(path):
    path.rename(path.parent.parent / "outside.safetensors")
    places = {"weight_map": {INPUT: "../outside.safetensors"}}
    path.with_name("model.safetensors.index.json").write_text(json.dumps(places))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (cut_off, "is cut off inside"),
        (lambda path: path.write_text("version https://git-lfs"), "Git LFS pointer"),
        (lambda path: path.write_text("<html>Not found</html>"), "not a safetensors file"),
        (lambda path: path.write_bytes(b"\xff" * 8 + b"{}"), "the limit is 25,000,000"),
        (lambda path: path.rename(path.with_name("pytorch_model.bin")), "only pytorch_model.bin"),
        (lambda path: path.unlink(), "has no weights"),
        (lambda path: write_file(path, {INPUT: pushed()}, "I8"), "stored as I8"),
        (index_that_leaves_the_folder, "lacks ../outside.safetensors"),
    ],
)
def test_files_that_cannot_be_read_are_named(tmp_path, spoil, message):
    spoil(write_model(tmp_path / "model", {INPUT: pushed()}) / "model.safetensors")
    with pytest.raises(ExplorerError, match=message):
        undertrained(tmp_path / "model")


def test_a_changed_header_gives_scores_or_a_refusal(tmp_path):
    write_file(path := tmp_path / "model.safetensors", {INPUT: pushed()[:, :8]})
    intact, rng, refused = path.read_bytes(), random.Random(0), 0
    for _ in range(150):
        data = bytearray(intact)
        data[rng.randrange(8 + intact[0])] = rng.choice(b'0129-,:"[]{}. ')
        path.write_bytes(data)
        try:
            assert len(undertrained(tmp_path, TOKENIZER).scores) == ROWS
        except ExplorerError:
            refused += 1
    assert 50 < refused < 150


def test_the_hub_sends_little_more_than_one_matrix(server, tmp_path):  # noqa: F811
    wide = {name: np.tile(m, 8) for name, m in {INPUT: decayed(), OUTPUT: pushed()}.items()}
    server.folders["model"] = write_model(tmp_path / "model", wide, "BF16", sharded=True)
    heard = []
    result = undertrained("fake/model", TOKENIZER, progress=lambda *amounts: heard.append(amounts))
    size = wide[INPUT].size * 2
    assert candidates(result) == RARE
    assert size <= server.sent <= 1.1 * size
    assert (heard[0], heard[-1]) == ((0, size), (size, size)) and len(heard) > 2
    assert not [path for path, _ in server.requests if "model-0" in path]


def test_memory_does_not_grow_with_the_matrix(tmp_path):
    write_file(tmp_path / "model.safetensors", {INPUT: np.tile(pushed(), 32)})
    tracemalloc.start()
    undertrained(tmp_path, TOKENIZER)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < (tmp_path / "model.safetensors").stat().st_size / 3


def test_the_command(tmp_path):
    write_model(tmp_path, {INPUT: pushed([50, 51, 300])})
    table = CliRunner().invoke(command, [str(tmp_path), "--unused", "50-51, 300"])
    assert "2 candidates" in table.stdout and "␣th " in table.stdout
    assert "Scoring reads 3.1 MB" in table.stderr
    rows = CliRunner().invoke(command, [str(tmp_path), "--unused", "50", "--format", "json"])
    assert len(json.loads(rows.stdout)) == ROWS
    endless = CliRunner().invoke(command, [str(tmp_path), "--unused", "0-999999999999"])
    assert f"{ROWS} is no row" in str(endless.exception)


@pytest.mark.hub
def test_the_published_figures_for_gpt2():
    """Land and Bartolo, "Fishing for Magikarp", arXiv 2405.05417."""
    result = undertrained("openai-community/gpt2")
    scores = result.to_frame().set_index("piece")["score"]
    assert (scores.mean(), scores.std()) == pytest.approx((0.536, 0.070), abs=0.0005)
    published = {"InstoreAndOnline": 0.00144, "ĠexternalTo": 0.00764, "Nitrome": 0.1359}
    assert scores[list(published)].to_dict() == pytest.approx(published, abs=0.0002)
    longer = result.candidates().set_index("piece")["part_of"]
    assert set(published) < set(longer.index) and len(longer) < 100
    assert longer["InstoreAndOnline"] == ["BuyableInstoreAndOnline"]


@pytest.mark.hub
def test_smollm2_gives_no_footing():
    with pytest.raises(NoFootingError, match="no row is known to be unused"):
        undertrained("HuggingFaceTB/SmolLM2-135M-Instruct")


def test_a_file_is_not_taken_for_a_hub_id(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "models").mkdir()
    (tmp_path / "models/owl.gguf").touch()
    with pytest.raises(explorer.ExplorerError, match="is one file"):
        explorer.undertrained("models/owl.gguf")
