"""Time and memory of whole processes."""

import resource
import subprocess
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median

ROOT = Path(__file__).parents[2]
SECONDS_FOR_REPEATS = 20
MOST_REPEATS = 11


@dataclass(frozen=True)
class Timing:
    wall: float
    cpu: float


def _start(command):
    return subprocess.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, cwd=ROOT
    )


def _finish(process):
    _, errors = process.communicate()
    if process.returncode:
        raise RuntimeError(f"{' '.join(process.args)} failed:\n{errors.decode()[-2000:]}")


def timed(command):
    wall, before = time.perf_counter(), resource.getrusage(resource.RUSAGE_CHILDREN)
    _finish(_start(command))
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return Timing(
        time.perf_counter() - wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    )


def in_turn(*commands, most=MOST_REPEATS):
    """The median of each command, run in turn as often as a few seconds allow."""
    rounds, start = [], time.perf_counter()
    while not rounds or (len(rounds) < most and time.perf_counter() - start < SECONDS_FOR_REPEATS):
        rounds.append([timed(command) for command in commands])
    return [
        Timing(median(t.wall for t in runs), median(t.cpu for t in runs))
        for runs in zip(*rounds, strict=True)
    ]


def peak_megabytes(command):
    """Of all its processes together, shared pages counted once. Sampling is too slow for a timed run."""
    process, peak = _start(command), 0
    while process.poll() is None:
        peak = max(peak, _kilobytes(process.pid))
        time.sleep(0.03)
    _finish(process)
    return peak / 1000


def _kilobytes(pid):
    with suppress(OSError, IndexError):
        own = int(Path(f"/proc/{pid}/smaps_rollup").read_text().split("Pss:")[1].split()[0])
        children = " ".join(path.read_text() for path in Path(f"/proc/{pid}/task").glob("*/children"))
        return own + sum(map(_kilobytes, children.split()))
    return 0
