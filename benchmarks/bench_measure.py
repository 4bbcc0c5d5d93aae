"""`measure` against a transformers loop, and against bare encoding.

MEASURE_MB sets the size of the corpus; by default 200. The loop is timed on BASELINE_MB of
it and scaled up, since it has nothing to warm and its speed does not depend on the size.
"""

import os
import time
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path

import explorer
from benchmarks.bench_startup import python
from benchmarks.corpus import shards
from benchmarks.texts import flores_files
from benchmarks.timing import Row, side_by_side
from explorer.corpus import documents
from explorer.loading.catalogue import DEFAULTS

TARGETS = {
    "openai-community/gpt2": 10,
    "HuggingFaceTB/SmolLM2-135M-Instruct": 10,
    "FacebookAI/xlm-roberta-base": 2,
    "google-bert/bert-base-uncased": 2,
}
BARE = """
import json, pathlib, tokenizers
from huggingface_hub import hf_hub_download
texts = [pathlib.Path(path).read_text(encoding="utf-8").splitlines() for path in {paths}]
for repo, commit in {commits}:
    library = tokenizers.Tokenizer.from_file(hf_hub_download(repo, "tokenizer.json", revision=commit))
    for lines in texts:
        sum(map(len, library.encode_batch_fast(lines, add_special_tokens=False)))
"""
OURS = """
import explorer, pathlib
paths = list(map(pathlib.Path, {paths}))
languages = {{path.stem: [p for p in paths if p.stem == path.stem] for path in paths}}
explorer.measure(languages, {repos}, unit="line").to_frame()
"""


def loop_seconds(repo: str, paths: list[Path]) -> float:
    from transformers import AutoTokenizer

    tokenizer, texts = AutoTokenizer.from_pretrained(repo), documents(paths)
    counts: Counter[int] = Counter()
    start = time.perf_counter()
    while batch := list(islice(texts, 1000)):
        for ids in tokenizer(batch, add_special_tokens=False, verbose=False)["input_ids"]:
            counts.update(ids)
    return time.perf_counter() - start


def run() -> Iterator[Row]:
    size, baseline_size = int(os.environ.get("MEASURE_MB", 200)), os.environ.get("BASELINE_MB", 10)
    paths, few = shards(size), shards(int(baseline_size))
    for repo, target in TARGETS.items():
        tokenizer = explorer.load(repo)
        baseline = loop_seconds(repo, few) * len(paths) / len(few)
        start = time.perf_counter()
        explorer.measure(paths, tokenizer).to_frame()
        ours = time.perf_counter() - start
        yield Row(f"`measure`, {repo}, {size} MB", baseline, ours, faster=target)

    files = [str(path) for split in ("dev", "devtest") for path in flores_files(split)]
    commits = [explorer.load(repo).describe()["source"].split("@") for repo in DEFAULTS]
    bare = partial(python, BARE.format(paths=files, commits=commits))
    whole = partial(python, OURS.format(paths=files, repos=DEFAULTS))
    work = f"`measure`, {len(DEFAULTS)} tokenizers × {len(files) // 2} languages, whole process"
    yield Row(work, *side_by_side(bare, whole, 7), at_most=0.8)
