"""The wheel and a git URL, each installed in a new environment and run from an empty folder."""

import json
import subprocess
import sys
import zipfile

import psutil
import pytest
from playwright.sync_api import expect

from explorer.loading.catalogue import BUILT_IN
from explorer.ui.app import PAGES
from tests.browser.driver import ROOT, free_port, running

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
