"""Retakes docs/images/report.png: `python -m tests.browser.screenshot RESULT_FOLDER`."""

import sys
from pathlib import Path

from tests.support.browser import WIDE, chromium

IMAGE = Path(__file__).parents[2] / "docs" / "images" / "report.png"

if __name__ == "__main__":
    with chromium() as browser:
        page = browser.new_page(viewport=WIDE, device_scale_factor=1.5)
        page.goto(Path(sys.argv[1], "report.html").resolve().as_uri())
        last = page.locator("#gene-3").bounding_box()
        shown = {"x": 0, "y": 0, "width": WIDE["width"], "height": last["y"] + last["height"]}
        page.screenshot(path=IMAGE, full_page=True, clip=shown)
