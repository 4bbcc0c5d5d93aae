"""Small tokenizers, the outputs of the original systems, and hard inputs."""

import json
import re
from pathlib import Path

GOLDEN = Path(__file__).parent / "golden"


def golden(name):
    return json.loads((GOLDEN / name).read_text(encoding="utf-8"))


_cases = json.loads((GOLDEN.parent / "hard-inputs.json").read_text(encoding="utf-8"))
HARD = {case["id"]: case for case in _cases}


def hard_text(case):
    make = case.get("make", {})
    if "codepoints" in make:
        return "".join(map(chr, make["codepoints"]))
    if "repeat" in make:
        return "".join(string * times for string, times in make["repeat"])
    return case["text"]


def hard_texts(longest):
    texts = (
        hard_text(case)
        for case in _cases
        if "text" in case or {"codepoints", "repeat"} & {*case.get("make", ())}
    )
    return [t for t in texts if len(t) < longest and not re.search("[\ud800-\udfff]", t)]
