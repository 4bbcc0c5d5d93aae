"""The built-in samples, all model-written: a text in 13 languages, code, and words with morphemes."""

import csv
import random
from pathlib import Path
from typing import Any

from explorer.assets import ASSETS
from explorer.errors import ExplorerError

_NAMES = {
    **{"eng_Latn": "English", "deu_Latn": "German", "fra_Latn": "French", "spa_Latn": "Spanish"},
    **{"vie_Latn": "Vietnamese", "rus_Cyrl": "Russian", "ell_Grek": "Greek", "arb_Arab": "Arabic"},
    **{"hin_Deva": "Hindi", "tha_Thai": "Thai", "zho_Hans": "Chinese", "jpn_Jpan": "Japanese"},
    **{"kor_Hang": "Korean", "code": "Code"},
}


def sample() -> dict[str, list[str]]:
    """The sample's lines, by language."""
    return {name: _read(f"{stem}.txt").splitlines() for stem, name in _NAMES.items()}


def boundary_sample(against: str = "morphemes") -> dict[str, Any]:
    """A small source for `score_boundaries`. Its morphemes are model-labelled, so only a demo."""
    if against == "code":
        names = "Python", "JavaScript", "Go"
        return {name: [_read("code", f"{name.lower()}.txt")] for name in names}
    if against == "digits":
        draw = random.Random(0)
        return {"1 to 3 digits": range(1000)} | {
            f"{length} digits": draw.sample(range(10 ** (length - 1), 10**length), 500)
            for length in (4, 5, 6, 7, 9, 12)
        }
    if against != "morphemes":
        raise ExplorerError(f"There is no sample for {against!r}. Use morphemes, code or digits.")
    words: dict[str, Any] = {}
    for row in csv.DictReader(_read("morphemes.csv").splitlines()):
        words.setdefault(row["language"], {})[row["word"]] = row["morphemes"].split()
    return words


def _read(*path: str) -> str:
    return Path(ASSETS, "samples", *path).read_text(encoding="utf-8")
