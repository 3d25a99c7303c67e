"""The command as a process of its own, where it forks its workers and leaves without unloading."""

import gzip
import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

PHENOSIEVE = Path(sys.executable).with_name("phenosieve")
SAME_ON_ANY_CORES = ("genes.tsv", "variants.tsv", "ranked.vcf.gz", "analysis/gathered.npy")
FROM_THREADS = """
import sys
from concurrent.futures import ThreadPoolExecutor
from phenosieve import rank
sys.setswitchinterval(1e-5)
with ThreadPoolExecutor(4) as pool:
    results = pool.map(lambda threads: rank(sys.argv[1], hpo=sys.argv[2], threads=threads), [1, 2, 1, 2])
    print(*(result.genes[0].gene for result in results))
"""
ON_TWO_CORES = """
import os
from phenosieve.workers import core_count, on_all_cores, using_cores
with using_cores(2):
    for _ in range(2):
        made = list(on_all_cores(lambda get: (get(), core_count(), os.getpid()), [lambda: 7, lambda: 8]))
        print([(value, cores, pid == os.getpid()) for value, cores, pid in made])
    list(on_all_cores(lambda number: 1 / number, [1, 0]))
"""
STALLED = """
import signal, time
signal.signal(signal.SIGINT, signal.default_int_handler)
from phenosieve.cli.main import main
from phenosieve.pipeline import score
score.score = lambda *_: (print(flush=True), time.sleep(60))
main()
"""
WITH_SETTINGS = """
import sys
from phenosieve.cli.main import main
from phenosieve.pipeline import chunking, scribe
chunking._CHUNK_BYTES = dict.fromkeys(chunking._CHUNK_BYTES, int(sys.argv.pop(1)))
scribe.MOST_CANDIDATES = int(sys.argv.pop(1))
main()
"""
DEFERRED = """
import sys
from phenosieve.cli.deferred import import_on_first_use
import_on_first_use("importlib", "metadata")
import importlib.metadata as early
print("importlib.metadata._meta" in sys.modules)
import importlib.metadata
from importlib.metadata import version
print(early.version("numpy") == importlib.metadata.version("numpy") == version("numpy"))
"""
SENDING = """
import signal, sys
from phenosieve.workers import on_all_cores, using_cores
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    with using_cores(2):
        for number, _ in enumerate(on_all_cores(lambda _: bytes(20 << 20), range(3000))):
            number == 2 and print(flush=True)
except KeyboardInterrupt:
    sys.exit(1)
"""
STOPPED_IN_AN_IMPORT = """
from phenosieve.cli.main import main
from phenosieve.scoring import forest
def load(*_):
    raise ImportError("initialization failed") from KeyboardInterrupt()
forest.Forest.__init__ = load
main()
"""
KILLED_WORKER = """
import os
from phenosieve.cli.main import main
from phenosieve.pipeline import annotate
annotate.annotate = lambda *_: os.kill(os.getpid(), 9)
main()
"""


def finished(*command):
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=120)


def test_two_cores_write_what_one_does_and_print_it_whole(vcf, terms, tmp_path):
    for threads in "12":
        out = tmp_path / threads
        done = finished(PHENOSIEVE, "rank", vcf, "--hpo", terms, "--out", out, "--threads", threads, "--json")
        assert done.returncode == 0, done.stderr
        assert json.loads(done.stdout) == json.loads((out / "result.json").read_text())
        assert not list(out.glob(".*"))
    for name in SAME_ON_ANY_CORES:
        one, two = ((tmp_path / threads / name).read_bytes() for threads in "12")
        assert gzip.decompress(one) == gzip.decompress(two) if name.endswith(".gz") else one == two


@pytest.mark.parametrize("most_candidates", [0, 10**6])
def test_several_workers_write_what_one_core_does(vcf, terms, tmp_path, most_candidates):
    command = (sys.executable, "-c", WITH_SETTINGS, vcf.stat().st_size // 5, most_candidates)
    for threads in "13":
        done = finished(
            *command, "rank", vcf, "--hpo", terms, "--out", tmp_path / threads, "--threads", threads
        )
        assert done.returncode == 0, done.stderr
    assert len(json.loads((tmp_path / "3/analysis/plan.json").read_text())["chunks"]) == 3
    assert (tmp_path / "3/report.html").is_file()
    for name in SAME_ON_ANY_CORES:
        assert (tmp_path / "1" / name).read_bytes() == (tmp_path / "3" / name).read_bytes()


def test_a_deferred_module_loads_on_its_first_use_and_not_before():
    assert finished(sys.executable, "-c", DEFERRED).stdout.split() == ["False", "True"]


def test_bad_input_ends_with_status_two_while_workers_wait(vcf, tmp_path):
    done = finished(PHENOSIEVE, "rank", vcf, "--hpo", "HP:9999999", "--out", tmp_path / "out", "--threads", 2)
    assert (done.returncode, done.stdout) == (2, "")
    assert "HP:9999999" in done.stderr and "Traceback" not in done.stderr
    assert not (tmp_path / "out").exists()


def test_a_fresh_program_ranks_from_several_threads_at_once(vcf, terms):
    done = finished(sys.executable, "-c", FROM_THREADS, vcf, terms)
    assert done.stdout.split() == ["DHODH"] * 4, done.stderr


def test_workers_inherit_what_cannot_be_pickled_keep_the_order_and_pass_errors_on():
    done = finished(sys.executable, "-c", ON_TWO_CORES)
    assert done.stdout.splitlines() == ["[(7, 1, False), (8, 1, False)]"] * 2
    assert done.returncode == 1 and "ZeroDivisionError" in done.stderr


@pytest.mark.parametrize(
    ("send", "number"), [(os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM), (os.kill, signal.SIGKILL)]
)
def test_a_stopped_run_leaves_no_worker_and_no_traceback(vcf, terms, tmp_path, send, number):
    out = tmp_path / "out"
    command = [sys.executable, "-c", STALLED, "rank", vcf, "--hpo", terms, "--out", out, "--threads", "2"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, process_group=0) as run:
        run.stdout.readline()
        send(run.pid, number)
        _, errors = run.communicate(timeout=30)  # a worker that lived on would hold the pipes open
    assert run.returncode and b"Traceback" not in errors
    assert number == signal.SIGKILL or not out.exists()


@pytest.mark.parametrize("send", [os.kill, os.killpg])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_stopped_batch_starts_no_more_cases_and_clears_up(vcf, terms, tmp_path, send, number):
    sheet, out = tmp_path / "sheet.tsv", tmp_path / "out"
    rows = (f"{name}\t{shutil.copy(vcf, tmp_path / f'{name}.vcf')}\n" for name in "abcde")
    sheet.write_text("id\tvcf\n" + "".join(rows))
    command = [sys.executable, "-c", STALLED, "batch", sheet, "--hpo", terms, "--out", out, "--threads", "2"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, process_group=0) as run:
        assert run.stdout.readline() == run.stdout.readline() == b"\n"
        send(run.pid, number)
        more, errors = run.communicate(timeout=30)
    assert (run.returncode, more) == (1, b"") and b"Traceback" not in errors
    assert not list(out.iterdir())


@pytest.mark.parametrize("send", [os.kill, os.killpg])
def test_workers_that_are_stopped_while_sending_results_do_not_hang(send):
    command = [sys.executable, "-c", SENDING]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, process_group=0) as run:
        try:
            run.stdout.readline()
            send(run.pid, signal.SIGINT)
            _, errors = run.communicate(timeout=30)
        finally:
            run.kill()
    assert (run.returncode, errors) == (1, b"")


def test_a_stop_that_a_library_reports_as_a_failed_import_is_a_stop(vcf, terms, tmp_path):
    done = finished(
        sys.executable, "-c", STOPPED_IN_AN_IMPORT, "rank", vcf, "--hpo", terms, "--out", tmp_path
    )
    assert (done.returncode, done.stderr.strip()) == (1, "Aborted!")


def test_a_killed_worker_is_named_as_the_cause(vcf, terms, tmp_path):
    options = ["--hpo", terms, "--out", tmp_path / "out", "--threads", 2]
    done = finished(sys.executable, "-c", KILLED_WORKER, "rank", vcf, *options)
    assert done.returncode == 1 and "killed" in done.stderr and "Traceback" not in done.stderr


def test_a_closed_output_is_no_fault():
    done = finished("sh", "-c", '"$0" --version >&-', PHENOSIEVE)
    assert (done.returncode, done.stderr) == (0, "")
