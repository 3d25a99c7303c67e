"""A result folder on this machine: a run fills it whole or leaves it as it was."""

import os
import shutil
import signal
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from phenosieve.bundle.locate import find_bundle
from phenosieve.case.request import CaseRequest
from phenosieve.errors import InputError
from phenosieve.memory import reuse_freed_memory
from phenosieve.pipeline.workspace import Workspace
from phenosieve.results.files import CHANGES_FILE, GATHERED_KEY, RANKED_VCF_FILE, RESULT_FILE
from phenosieve.store import FolderStore
from phenosieve.workers import core_count

STDIN = "-"
# Not every run writes these, and an earlier run's must not pass for this one's.
_SOMETIMES_WRITTEN = (CHANGES_FILE, GATHERED_KEY)


@contextmanager
def staged_workspace(out: Path, bundle: Path | None) -> Iterator[Workspace]:
    """What is written to its results moves to `out` when the block ends well."""
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file: the result needs a folder.", field="out")
    reuse_freed_memory()
    is_new = not out.exists()
    out.mkdir(parents=True, exist_ok=True)
    try:
        with _temporary_folder(out, ".running-") as staging:
            work, results = FolderStore(staging / "work"), FolderStore(staging / "results")
            inputs = FolderStore(Path.cwd())
            yield Workspace(inputs, work, results, partial(find_bundle, bundle), cores=core_count())
            with _uninterrupted():
                _move_in(results.root, out)
    finally:
        if is_new:
            with suppress(OSError):  # only while it is still empty
                out.rmdir()


@contextmanager
def _temporary_folder(parent: Path, prefix: str) -> Iterator[Path]:
    folder = tempfile.TemporaryDirectory(prefix=prefix, dir=parent)
    try:
        yield Path(folder.name)
    finally:
        with _uninterrupted():
            folder.cleanup()


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Ctrl-C and `kill` wait for the end of the block."""
    earlier = signal.pthread_sigmask(signal.SIG_BLOCK, ())  # apart, as the call that blocks may raise
    try:
        signal.pthread_sigmask(signal.SIG_BLOCK, (signal.SIGINT, signal.SIGTERM))
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, earlier)


def _move_in(staged: Path, out: Path) -> None:
    """All that may stand in the way is looked at while the earlier result is still whole."""
    files = [path.relative_to(staged) for path in staged.rglob("*") if path.is_file()]
    for folder in {(out / file).parent for file in files}:
        folder.mkdir(exist_ok=True)
        if not os.access(folder, os.W_OK):
            raise InputError(f"{folder} cannot be written to.", field="out")
    earlier = [out / name for name in (RESULT_FILE, *_SOMETIMES_WRITTEN, *map(str, files))]
    for path in earlier:
        if path.is_dir() and not path.is_symlink():
            raise InputError(f"{path} is a folder, where the result has a file: move it away.", field="out")
    for path in earlier:
        path.unlink(missing_ok=True)
    for file in sorted(files, key=lambda file: file == Path(RESULT_FILE)):
        (staged / file).rename(out / file)


@contextmanager
def with_local_files(request: CaseRequest, out: Path) -> Iterator[CaseRequest]:
    """Paths made absolute, so that `why` finds them later; a pipe is first copied to a file."""
    with _temporary_folder(out, ".input-") as spool:
        vcfs = [
            _as_file(name, Path(spool, f"piped-{number}.vcf"), out) for number, name in enumerate(request.vcf)
        ]
        table = request.frequency_table and _as_file(request.frequency_table, Path(spool, "frequencies"), out)
        yield request.model_copy(update={"vcf": vcfs, "frequency_table": table})


def _as_file(name: str, spool: Path, out: Path) -> str:
    path = Path(name).expanduser().absolute()
    if name == STDIN or path.is_fifo():
        with sys.stdin.buffer if name == STDIN else path.open("rb") as pipe, spool.open("wb") as copy:
            shutil.copyfileobj(pipe, copy)
        return str(spool.absolute())
    if path.is_dir():
        raise InputError(f"{name} is a folder, not a file.", field="vcf")
    if not path.is_file():
        is_term = name.upper().startswith(("HP:", "HP_"))
        hint = ". Join HPO terms with commas and no spaces, or put them in quotes." if is_term else ""
        raise InputError(f"No such file: {name}{hint}", field="vcf")
    if path.resolve() == (out / RANKED_VCF_FILE).resolve():
        raise InputError(f"The result would overwrite its input {name}: choose another folder.", field="out")
    return str(path)


def finished_results(folder: Path) -> FolderStore:
    if not (folder / RESULT_FILE).is_file():
        raise InputError(f"{folder} is not a result folder: it has no {RESULT_FILE}.")
    return FolderStore(folder)
