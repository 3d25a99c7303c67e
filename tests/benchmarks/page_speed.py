"""Times the report and the page on the example exome: `python -m tests.benchmarks.page_speed`."""

import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from tests.support.browser import WIDE, chromium
from tests.support.serving import serving_locally

TERMS = ("Seizure", "Ataxia", "Short stature", "Microcephaly", "Scoliosis")
# What a run has loaded by the time that it writes the report is loaded before the clock starts.
COLD_RENDER = """
import sys, time, pathlib, click, phenosieve.results.explain
from phenosieve.results.model import Result
result = Result.model_validate_json(pathlib.Path(sys.argv[1]).read_bytes())
result.model_dump_json()
start = time.process_time()
from phenosieve.results.report import render_report
imported = time.process_time()
render_report(result)
print(imported - start, time.process_time() - imported)
"""


def cold_render(result_file):
    return map(float, subprocess.check_output([sys.executable, "-c", COLD_RENDER, result_file]).split())


def rerank(page, term):
    """Seconds from the click to the new report, and the server's CPU seconds."""
    page.fill("#term", term)
    page.keyboard.press("Enter")
    page.get_by_label(f"{term} excluded").wait_for()
    wall, cpu = time.perf_counter(), time.process_time()
    page.click("#rank")
    shown = page.frame_locator("iframe").locator(".chips").get_by_text(term)
    while not shown.count():  # `wait_for` comes to look only every half second
        assert time.perf_counter() - wall < 30
        page.wait_for_timeout(20)
    return time.perf_counter() - wall, time.process_time() - cpu


def show(labels, runs):
    for label, seconds in zip(labels, zip(*runs, strict=True), strict=True):
        print(f"{label}: {median(seconds) * 1000:.0f} ms")


if __name__ == "__main__":
    with TemporaryDirectory() as data, serving_locally(Path(data)) as site, chromium() as browser:
        job = site.rank()
        result_file = Path(data + job, "result", "result.json")
        show(["report, import (CPU)", "report, render (CPU)"], [cold_render(result_file) for _ in range(7)])
        page = browser.new_page(viewport=WIDE)
        page.goto(f"{site.url}/#job/{job.removeprefix('/jobs/')}")
        page.locator("iframe").wait_for()
        show(["re-rank, click to report", "re-rank, server (CPU)"], [rerank(page, term) for term in TERMS])
