"""Real text to time on: FLORES-200, from the folder that FLORES_DIR names, and Python's source."""

import os
import random
import sysconfig
from pathlib import Path


def flores_files(split: str = "dev") -> list[Path]:
    if "FLORES_DIR" not in os.environ:
        raise SystemExit("Set FLORES_DIR to a copy of FLORES-200, with dev/ and devtest/ in it.")
    return sorted(Path(os.environ["FLORES_DIR"], split).iterdir())


def mixed(characters: int, seed: int = 0) -> str:
    """Lines of prose in several languages, most of it in Latin script, and of code."""
    wanted = ("eng", "deu", "fra", "spa", "rus", "kor", "jpn")
    paths = [p for s in ("dev", "devtest") for p in flores_files(s) if p.name.startswith(wanted)]
    paths += [Path(sysconfig.get_path("stdlib"), name) for name in ("argparse.py", "tarfile.py")]
    lines = [line for path in paths for line in path.read_text(encoding="utf-8").splitlines()]
    random.Random(seed).shuffle(lines)
    return "\n".join(lines)[:characters]


def python_source(megabytes: float) -> list[str]:
    """Files of the standard library, up to about this size."""
    texts, room = [], megabytes * 1e6
    for path in sorted(Path(sysconfig.get_path("stdlib")).rglob("*.py")):
        if room > 0 and "site-packages" not in path.parts:
            texts.append(path.read_text(encoding="utf-8", errors="ignore"))
            room -= len(texts[-1])
    return texts
