"""Checking 100,000 manifest rows, against parsing them and encoding their texts with SentencePiece."""

import json
import tempfile
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

from sentencepiece import SentencePieceProcessor

import explorer
from benchmarks.texts import flores_files
from benchmarks.timing import Row, side_by_side
from explorer.loading.catalogue import BUILT_IN_FOLDER

ROWS = 100_000
LANGUAGES = {"eng": "en", "deu": "de", "spa": "es", "fra": "fr"}
UNIFIED = Path(__file__).parents[1] / "tests/data/golden/canary/unified/tokenizer.model"


def write_manifest(path: Path, most_words: int, timed: bool = False, context: bool = False) -> None:
    sentences = [
        (LANGUAGES[file.name[:3]], line.split()[:most_words])
        for file in flores_files()
        if file.name[:3] in LANGUAGES
        for line in file.read_text(encoding="utf-8").splitlines()
    ]
    with path.open("w", encoding="utf-8") as stream:
        for number, (language, words) in enumerate(islice(cycle(sentences), ROWS)):
            if timed:
                words = [f"<|{4 * i}|> {word} <|{4 * i + 3}|>" for i, word in enumerate(words)]
            row = {
                **{"audio_filepath": f"clips/{number}.wav", "duration": 30.0},
                **{"source_lang": "en", "target_lang": language, "pnc": "yes"},
                **{"timestamp": "yes" if timed else "no", "text": " ".join(words)},
            }
            if context:
                row["decodercontext"] = f"{number}: {row['text']}"
            print(json.dumps(row, ensure_ascii=False), file=stream)


def measure(work: str, spec: str | Path, models: dict[str, Path], manifest: Path) -> Row:
    tokenizer = explorer.load(spec)
    encoders = {code: SentencePieceProcessor(str(path)).encode for code, path in models.items()}

    def directly() -> None:
        with manifest.open(encoding="utf-8") as stream:
            for row in map(json.loads, stream):
                encoders[row["target_lang"]](row["text"])
                if "decodercontext" in row:
                    encoders[row["target_lang"]](row["decodercontext"])

    times = side_by_side(directly, lambda: explorer.check_manifest(tokenizer, manifest), rounds=1)
    return Row(f"`check_manifest`, {ROWS:,} rows, {work}", *times, at_most=3)


def run() -> Iterator[Row]:
    demo = {c: BUILT_IN_FOLDER / f"demo-canary/canary.{c}.model" for c in LANGUAGES.values()}
    with tempfile.TemporaryDirectory() as folder:
        manifest = Path(folder, "manifest.json")
        write_manifest(manifest, 100)
        yield measure("sentences, aggregate", "demo-canary", demo, manifest)
        yield measure("sentences, unified", UNIFIED, dict.fromkeys(demo, UNIFIED), manifest)
        write_manifest(manifest, 5)
        yield measure("five words each", "demo-canary", demo, manifest)
        write_manifest(manifest, 10, context=True)
        yield measure("ten words and a context each", "demo-canary", demo, manifest)
        write_manifest(manifest, 10, timed=True)
        yield measure("ten timed words each", "demo-canary", demo, manifest)
