"""The built-in sample: a model-written text in 13 languages, line for line, and some code."""

from pathlib import Path

from explorer.assets import ASSETS

_NAMES = {
    **{"eng_Latn": "English", "deu_Latn": "German", "fra_Latn": "French", "spa_Latn": "Spanish"},
    **{"vie_Latn": "Vietnamese", "rus_Cyrl": "Russian", "ell_Grek": "Greek", "arb_Arab": "Arabic"},
    **{"hin_Deva": "Hindi", "tha_Thai": "Thai", "zho_Hans": "Chinese", "jpn_Jpan": "Japanese"},
    **{"kor_Hang": "Korean", "code": "Code"},
}


def sample() -> dict[str, list[str]]:
    """The sample's lines, by language."""
    return {
        name: Path(ASSETS, "samples", f"{stem}.txt").read_text(encoding="utf-8").splitlines()
        for stem, name in _NAMES.items()
    }
