"""The wheel, a git URL and a clone, each in a new environment."""

import json
import subprocess
import sys
import zipfile
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect

from explorer.loading.catalogue import BUILT_IN
from explorer.ui.app import PAGES
from tests.browser.driver import ROOT, free_port, opened, running, settle

pytestmark = pytest.mark.hub  # Installing needs a network too.


def uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "-q", *map(str, arguments)], check=True)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    uv("build", "--wheel", "--out-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


def test_the_wheel_has_one_top_level_package(wheel):
    names = zipfile.ZipFile(wheel).namelist()
    assert {name.partition("/")[0] for name in names if "dist-info" not in name} == {"explorer"}
    assert "explorer/py.typed" in names


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_serves_every_page_safely(visit, wheel, source, tmp_path):
    programs, empty = tmp_path / "env/bin", tmp_path / "empty"
    empty.mkdir()
    uv("venv", "--python", sys.executable, programs.parent)
    package = wheel if source == "wheel" else f"git+{ROOT.as_uri()}"
    uv("pip", "install", "-p", programs.parent, "-c", ROOT / "requirements.txt", package)

    script = f"import explorer; print([len(explorer.load(n).encode('7')) > 0 for n in {BUILT_IN}])"
    printed = subprocess.check_output([programs / "python", "-c", script], cwd=empty, text=True)
    assert json.loads(printed.lower()) == [True] * len(BUILT_IN)

    port = free_port()
    url = f"http://127.0.0.1:{port}"
    command = [programs / "tokenizer-explorer", "--port", str(port), "--headless"]
    with running(command, f"{url}/_stcore/health", cwd=empty) as server:
        listening = [
            c.laddr.ip for c in psutil.Process(server.pid).net_connections() if c.status == "LISTEN"
        ]
        assert listening == ["127.0.0.1"]
        first = visit(at=url)
        expect(first.locator(".tv-name")).to_have_count(2)
        for name in list(PAGES)[1:] if source == "wheel" else []:
            page = visit(name, ("demo-byte-bpe", "demo-canary"), at=url)
            expect(page.get_by_role("heading", level=2)).to_contain_text(PAGES[name][0])

        requests = []
        first.on("request", lambda request: requests.append(request.url))
        first.reload()
        first.get_by_role("button", name="Share").wait_for()
        assert [r for r in requests if not r.removeprefix("blob:").startswith(url)] == []


def save_all(page, within):
    """Press every download button. Gives the extensions of the files, none of which is empty."""
    kinds = set()
    for button in within.get_by_test_id("stDownloadButton").locator("button:visible").all():
        with page.expect_download() as download:
            button.click()
        assert download.value.path().stat().st_size, download.value.suggested_filename
        kinds.add(Path(download.value.suggested_filename).suffix)
    return kinds


def test_a_clone_with_only_its_requirements_serves_every_page_and_export(visit, tmp_path):
    """The README's way: the package is not installed, and only `streamlit run app.py` finds it."""
    programs, clone = tmp_path / "env/bin", tmp_path / "clone"
    subprocess.run(["git", "clone", "-q", ROOT, clone], check=True)
    uv("venv", "--python", sys.executable, programs.parent)
    uv("pip", "install", "-p", programs.parent, "-r", clone / "requirements.txt")
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    command = [
        programs / "streamlit",
        "run",
        "app.py",
        f"--server.port={port}",
        "--server.headless=true",
    ]
    env = {"PYTHONPATH": "", "EXPLORER_DATA": str(tmp_path / "data")}
    kinds = set()
    with running(command, f"{url}/_stcore/health", env, clone):
        for name in PAGES:
            page = visit(name.replace("compare", ""), ("demo-byte-bpe", "demo-canary"), at=url)
            settle(page, background=True)
            for number, tab in enumerate(page.get_by_role("tab").all()):
                tab.click()
                settle(page, background=True)
                within = page.get_by_role("tabpanel") if number else page.get_by_test_id("stMain")
                kinds |= save_all(page, within)
            if name == "corpus":
                kinds |= save_all(page, opened(page, "Export"))
    assert {".csv", ".json", ".parquet", ".svg", ".png", ".html", ".md", ".tex", ".zip"} <= kinds
