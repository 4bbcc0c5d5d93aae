import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner

import explorer
from explorer.cli import main
from explorer.corpus import sample
from explorer.corpus.reading import records
from explorer.corpus.tallying import batches, sharding
from explorer.errors import ExplorerError
from explorer.loading.catalogue import BUILT_IN

SPECS = ["demo-byte-bpe", "demo-wordpiece", "demo-unigram", "bytes"]
ROWS = [
    {"text": f"{number} {line} 🦉" * (1 + number % 3), "lang": name}
    for number in range(30)
    for name, lines in list(sample().items())[:2]
    for line in lines
]


@pytest.fixture
def folder(tmp_path):
    for shard in range(4):
        lines = map(json.dumps, ROWS[shard::4])
        (tmp_path / f"{shard}.jsonl").write_text("\n".join(lines))
    return tmp_path


def everything(report):
    lists = report.worst_documents, report.fragmented_words, report.lost_characters
    frames = [report.to_frame(), report.ranking(), *(find(n) for find in lists for n in SPECS)]
    return [frame.to_csv() for frame in frames], report.notes


def test_a_dask_cluster_gives_the_report_of_one_process(folder):
    distributed = pytest.importorskip("distributed")
    alone = explorer.measure(folder, SPECS, group_by="lang")
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with distributed.LocalCluster(host="127.0.0.1", **options) as cluster:
        with cluster.get_client() as client:
            shared = explorer.measure(folder, SPECS, group_by="lang", executor=client)
        command = ["measure", str(folder), "-t", "bytes", "--format", "json"]
        here = CliRunner().invoke(main, command)
        there = CliRunner().invoke(main, [*command, "--scheduler", cluster.scheduler_address])
    assert everything(shared) == everything(alone)
    assert json.loads(there.stdout) == json.loads(here.stdout)


def test_a_generator_is_shared_in_pieces_with_the_same_result(monkeypatch):
    monkeypatch.setattr("explorer.corpus.tallying.text.SAMPLE_BYTES", 20_000)
    monkeypatch.setattr("explorer.corpus.tallying.tokens.PAIRS", 5000)
    alone = explorer.measure(ROWS, SPECS, group_by="lang")
    monkeypatch.setattr(records, "BLOCK_BYTES", 9000)
    monkeypatch.setattr(batches, "_BATCH_DOCUMENTS", 100)
    monkeypatch.setattr(sharding, "_CARRYING_AT_ONCE", 2)
    with ThreadPoolExecutor(2) as pool:
        shared = explorer.measure(iter(ROWS), SPECS, group_by="lang", executor=pool)
    in_small_batches = explorer.measure(ROWS, SPECS, group_by="lang")
    assert everything(shared) == everything(alone) == everything(in_small_batches)


@pytest.mark.parametrize("spec", BUILT_IN)
def test_every_family_travels_to_a_worker(spec):
    texts = ["1 2 3"] if spec == "mock" else sample()["French"]
    with ThreadPoolExecutor(1) as pool:
        shared = explorer.measure(texts, spec, executor=pool)
    assert shared.to_frame().equals(explorer.measure(texts, spec).to_frame())


def test_a_broken_shard_is_named(folder):
    (folder / "2.jsonl").write_text("{")
    with ThreadPoolExecutor(2) as pool, pytest.raises(ExplorerError, match=r"2\.jsonl, line 1"):
        explorer.measure(folder, "bytes", executor=pool)


def test_progress_reaches_the_total_and_can_stop_the_work(folder):
    seen = []
    explorer.measure(folder, "bytes", progress=lambda *state: seen.append(state))
    assert seen[-1] == (sum(path.stat().st_size for path in folder.iterdir()),) * 2
    with pytest.raises(ZeroDivisionError):
        explorer.measure(folder, "bytes", progress=lambda done, total: 1 / 0)
