"""Tests marked `hub` need the network, `openai` the rank files, and so on: see `NEEDS`.

Without them they skip. With EXPLORER_REQUIRE_ALL set, any skip is a failure.
"""

import os
import shutil
import sys
from functools import cache
from importlib.util import find_spec

import pytest
from hypothesis import HealthCheck, settings

import explorer
from explorer.errors import OfflineError

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("EXPLORER_EXAMPLES", 60)),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
MAIN = sys.modules["__main__"]


@cache
def unavailable(spec):
    try:
        explorer.load(spec)
    except OfflineError as error:
        return str(error)


def unset(variable, what):
    return variable not in os.environ and f"{variable} does not name {what}."


def off_path(program):
    return not shutil.which(program) and f"{program} is not on PATH."


NEEDS = {
    "hub": lambda: unavailable("google-bert/bert-base-uncased"),
    "openai": lambda: unavailable("r50k_base"),
    "flores": lambda: unset("FLORES_DIR", "FLORES-200"),
    "gguf": lambda: unset("GGUF_DIR", "llama.cpp's vocabulary test files"),
    "morphscore": lambda: unset("MORPHSCORE_DIR", "MorphScore's data"),
    "makers": lambda: not find_spec("gguf") and "requirements-references.txt is not installed.",
    "llama_cpp": lambda: NEEDS["makers"]() or off_path("llama-tokenize"),
    "gigatoken": lambda: not find_spec("gigatoken") and "gigatoken has no wheel for this Python.",
    "latex": lambda: off_path("pdflatex"),
}


@pytest.fixture(autouse=True)
def own_main_module(monkeypatch):
    """AppTest leaves its script as `__main__`, which a spawned process would then run."""
    monkeypatch.setitem(sys.modules, "__main__", MAIN)


def pytest_configure(config):
    for need in NEEDS:
        config.addinivalue_line("markers", f"{need}: needs data from outside the repository")


def pytest_runtest_setup(item):
    for need, reason_to_skip in NEEDS.items():
        if item.get_closest_marker(need) and (reason := reason_to_skip()):
            pytest.skip(reason)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if call.excinfo and call.excinfo.errisinstance(OfflineError) and item.get_closest_marker("hub"):
        report.outcome, report.longrepr = "skipped", (str(item.path), 0, str(call.excinfo.value))
    if report.skipped and os.environ.get("EXPLORER_REQUIRE_ALL"):
        report.outcome, report.longrepr = "failed", f"Skipped, but required: {report.longrepr}"
    return report
