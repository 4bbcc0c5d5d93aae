"""Opening the app."""

import runpy
import sys
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent


def serve(port: int | None, headless: bool) -> None:
    """Run `app.py`, beside which Streamlit finds the safe settings, from a wheel or a clone."""
    in_wheel = _PACKAGE / "_server" / "app.py"
    script = in_wheel if in_wheel.exists() else _PACKAGE.parent / "app.py"
    flags = [f"--server.port={port}"] * (port is not None) + ["--server.headless=true"] * headless
    sys.argv = ["streamlit", "run", str(script), *flags]
    runpy.run_module("streamlit", run_name="__main__")
