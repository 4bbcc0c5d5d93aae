"""Opening the app."""

import runpy
import sys

from explorer.assets import APP_FOLDER


def serve(port: int | None, headless: bool) -> None:
    """Run `app.py`, beside which Streamlit finds the safe settings."""
    sys.argv = ["streamlit", "run", str(APP_FOLDER / "app.py")]
    if port is not None:
        sys.argv.append(f"--server.port={port}")
    if headless:
        sys.argv.append("--server.headless=true")
    runpy.run_module("streamlit", run_name="__main__")
