"""A real Chromium, and a real JupyterLab on loopback, for the tests of the explorers and the reports."""

import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
PATIENCE = 240  # seconds; a first run loads the parser and compiles the sampler, perhaps on a busy machine
QUIET_CHROMIUM = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
QUIET_LAB = [
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]
LAB_SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    # Cells out of view must be in the page, or a test cannot find them.
    "notebook-extension/tracker": {"windowingMode": "none"},
}


@dataclass
class Lab:
    """A running JupyterLab that serves `root`, a temporary copy of the notebooks."""

    url: str
    token: str
    root: Path

    def run(self, tab, notebook):
        """Open a notebook, choose Run All Cells, and wait until every cell has run without an error."""
        tab.goto(f"{self.url}lab/tree/{notebook}?reset&token={self.token}")
        prompts = tab.locator(".jp-CodeCell .jp-InputPrompt")
        tab.locator("#jp-main-statusbar").get_by_text("| Idle").wait_for()
        # JupyterLab drops the command if it comes while the notebook is still connecting to its kernel.
        deadline = time.monotonic() + PATIENCE
        while not prompts.filter(has_text=re.compile(r"[\d*]")).count():
            assert time.monotonic() < deadline, "Run All Cells ran nothing"
            tab.get_by_role("menuitem", name="Run", exact=True).click()
            tab.locator(".lm-Menu [data-command='runmenu:run-all']").click()
            tab.wait_for_timeout(1500)
        errors = tab.locator("[data-mime-type='application/vnd.jupyter.stderr']").filter(has_text="Error")
        prompts.last.filter(has_text=re.compile(r"\d")).or_(errors).first.wait_for()
        assert errors.all_inner_texts() == []


@pytest.fixture(scope="session")
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.fail("The browser tests need `chromium` on PATH; on Debian: apt-get install chromium")
    expect.set_options(timeout=PATIENCE * 1000 / 4)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=QUIET_CHROMIUM)
        yield browser
        browser.close()


@pytest.fixture
def tab(chromium):
    """A Playwright page in a browser profile of its own."""
    context = chromium.new_context(viewport={"width": 1500, "height": 1200})
    context.set_default_timeout(PATIENCE * 1000)
    yield context.new_page()
    context.close()


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    home = tmp_path_factory.mktemp("lab")
    root = Path(
        shutil.copytree(NOTEBOOKS, home / "notebooks", ignore=shutil.ignore_patterns("results", ".*"))
    )
    for plugin, settings in LAB_SETTINGS.items():
        file = home / "config/lab/user-settings/@jupyterlab" / f"{plugin}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(settings), encoding="utf-8")
    token = secrets.token_hex(16)
    # Folders of its own, so that the user's kernels, settings and open tabs play no part.
    folders = {f"JUPYTER_{name.upper()}_DIR": str(home / name) for name in ("config", "data", "runtime")}
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    command = [
        sys.executable,
        "-m",
        "jupyterlab",
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
    ]
    with (home / "lab.log").open("wb") as log:
        server = subprocess.Popen(
            [*command, *QUIET_LAB],
            cwd=root,
            env={**os.environ, **folders, "PATH": path, "JUPYTER_TOKEN": token},
            stdout=log,
            stderr=log,
        )
    try:
        yield Lab(_address(server, home), token, root)
    finally:
        server.terminate()
        server.wait(PATIENCE)


def _address(server, home):
    """Where the server listens, which it writes to its runtime folder once it is ready."""
    deadline = time.monotonic() + PATIENCE
    while server.poll() is None and time.monotonic() < deadline:
        if any(home.glob("runtime/jpserver-*-open.html")):
            return json.loads(next(home.glob("runtime/jpserver-*.json")).read_text(encoding="utf-8"))["url"]
        time.sleep(0.1)
    pytest.fail("JupyterLab did not start:\n" + (home / "lab.log").read_text(encoding="utf-8"))
