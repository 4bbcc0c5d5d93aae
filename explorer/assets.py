"""Where the files that ship with the package are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
APP_FOLDER = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
"""Holds `app.py`, `pages` and `assets`: a clone's top level, which a wheel carries inside."""
ASSETS = APP_FOLDER / "assets"


def read(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")
