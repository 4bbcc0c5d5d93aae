"""What `undertrained` downloads, and its memory on a matrix of any size."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

import numpy as np

import explorer
from benchmarks.timing import Row
from explorer.analysis.embeddings import find_embeddings
from explorer.limits import MB
from explorer.loading.sources.hub_client import HubFolder

GPT2 = "openai-community/gpt2"
_WIDTH = int(os.environ.get("EMBEDDING_WIDTH", 16_384))
_PEAK = """
import sys, explorer
explorer.undertrained(sys.argv[1]).candidates()
print(next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")))
"""


def downloaded(model: str) -> Row:
    size, read_range = find_embeddings(model).input.size, HubFolder.read_range
    with (
        tempfile.TemporaryDirectory() as empty_cache,
        patch("huggingface_hub.constants.HF_HUB_CACHE", empty_cache),
        patch.object(HubFolder, "read_range", autospec=True, side_effect=read_range) as reads,
    ):
        explorer.undertrained(model)
    fetched = sum(end - start for (_, _, start, end), _ in reads.call_args_list)
    work = f"`undertrained` of {model}: downloaded, against its embedding matrix"
    return Row(work, size / MB, fetched / MB, unit="MB", at_most=1.1)


def write_wide_model(folder: Path) -> int:
    """gpt2's tokenizer with random BF16 rows, of which the first 256 are alike."""
    tokenizer = explorer.load(GPT2)
    tokenizer.save(folder)
    size = tokenizer.n_words * _WIDTH * 2
    tensor = {"dtype": "BF16", "shape": [tokenizer.n_words, _WIDTH], "data_offsets": [0, size]}
    header = json.dumps({"wte.weight": tensor}).encode()
    noise = np.random.default_rng(0).standard_normal((256, _WIDTH), np.float32)
    rows = (noise.view(np.uint32) >> 16).astype(np.uint16)
    with (folder / "model.safetensors").open("wb") as file:
        file.write(len(header).to_bytes(8, "little") + header + rows[0].tobytes() * 256)
        for first in range(256, tokenizer.n_words, 255):
            file.write(rows[1:][: tokenizer.n_words - first].tobytes())
    return size


def run() -> Iterator[Row]:
    yield from map(downloaded, (GPT2, "google/flan-t5-small"))
    with tempfile.TemporaryDirectory() as folder:
        size = write_wide_model(Path(folder))
        kibibytes = int(subprocess.check_output([sys.executable, "-c", _PEAK, folder]))
    work = f"`undertrained` of a {size / MB:,.0f} MB matrix: the process's peak, against 300 MB"
    yield Row(work, 300, kibibytes * 1024 / MB, unit="MB", at_most=1)
