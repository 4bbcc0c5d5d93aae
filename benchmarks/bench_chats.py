"""`measure_chats` against a loop over `apply_chat_template`, whose counts it must give."""

import json
import random
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from transformers import AutoTokenizer

import explorer
from benchmarks.texts import mixed
from benchmarks.timing import Row, side_by_side

SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"
REASONING = Path(__file__).parents[1] / "tests/prompts/templates/qwen3.jinja"


def conversations(count: int, turns: int, lines: int, reasoned: bool) -> Iterator[dict[str, Any]]:
    """Up to `turns` questions each, and answers of up to `lines` lines of prose and code."""
    pool, chance = [line for line in mixed(3_000_000).split("\n") if line], random.Random(0)

    def text(most: int) -> str:
        return " ".join(chance.choices(pool, k=chance.randint(1, most)))

    for _ in range(count):
        messages = []
        for _ in range(chance.randint(1, turns)):
            thought = {"reasoning_content": text(lines)} if reasoned else {}
            messages.append({"role": "user", "content": text(max(1, lines // 3))})
            messages.append({"role": "assistant", "content": text(lines), **thought})
        yield {"messages": messages}


def measure(work: str, rows: Iterator[dict[str, Any]], template: str | None = None) -> Row:
    library = AutoTokenizer.from_pretrained(SMOL)
    tokenizer, counts = explorer.load(library), {}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "chats.jsonl")
        lines = [json.dumps(row, ensure_ascii=False) + "\n" for row in rows]
        path.write_text("".join(lines), encoding="utf-8")

        def loop() -> None:
            with path.open(encoding="utf-8") as stream:
                chats = (json.loads(line)["messages"] for line in stream)
                encoded = (library.apply_chat_template(c, chat_template=template) for c in chats)
                counts["theirs"] = [len(each["input_ids"]) for each in encoded]

        def ours() -> None:
            report = explorer.measure_chats(path, tokenizer, chat_template=template)
            counts["ours"] = report.conversations()["tokens"].tolist()

        explorer.encode_chat(tokenizer, [{"role": "user", "content": "Start the worker."}])
        times = side_by_side(loop, ours, rounds=3)
        size = path.stat().st_size / 1e6
    if counts["ours"] != counts["theirs"]:
        raise SystemExit("The counts are not transformers'.")
    return Row(f"`measure_chats`, {len(lines):,} {work}, {size:.0f} MB", *times, faster=3)


def run() -> Iterator[Row]:
    yield measure("chats of up to 4 turns", conversations(8_000, 4, 9, False))
    yield measure("chats with reasoning", conversations(5_000, 4, 9, True), REASONING.read_text())
    yield measure("one-line questions and answers", conversations(30_000, 1, 1, False))
    yield measure("chats of up to 4 turns", conversations(1_000, 4, 9, False))
