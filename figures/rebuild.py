"""Make the README's pictures again: run both jobs on the samples and photograph their reports."""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from implicata.workbench.cli import main

HERE = Path(__file__).parent
# For each job, the element of its report to show and how many pixels of its height.
PICTURES = {"causal": (".step-graph", 800), "schema": (".records", 700)}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]
MARGIN = 4

with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
    page = browser.new_page(viewport={"width": 1400, "height": 2000}, device_scale_factor=1.5)
    for job, (element, height) in PICTURES.items():
        if status := main([job, "--out", f"{folder}/{job}"]):
            raise SystemExit(status)
        page.goto(Path(folder, job, "report.html").as_uri())
        box = page.locator(element).first.bounding_box()
        assert box is not None
        corner = {"x": box["x"] - MARGIN, "y": box["y"] - MARGIN}
        size = {"width": box["width"] + 2 * MARGIN, "height": min(box["height"], height) + 2 * MARGIN}
        page.screenshot(path=HERE / f"{job}.png", clip=corner | size)
