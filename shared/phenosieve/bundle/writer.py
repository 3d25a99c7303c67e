"""Writes a bundle in a staging folder and moves it into place whole."""

import hashlib
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from phenosieve.bundle.info import INFO_FILE, BundleInfo, FileInfo, SourceInfo
from phenosieve.bundle.reader import Bundle
from phenosieve.errors import InputError
from phenosieve.genome import Assembly
from phenosieve.npy import flatten


def sha256_of(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


class BundleWriter:
    def __init__(self, root: Path, resumable: Path, name: str, assembly: Assembly) -> None:
        self.root = root
        self.resumable = resumable  # for work that the next attempt can reuse, should this one fail
        self.name = name
        self.assembly = assembly
        self.sources: list[SourceInfo] = []

    def path(self, name: str) -> Path:
        """Where to write a new file of the bundle."""
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)  # it may be a hard link into an older version
        return path

    def put(self, name: str, table: Any) -> None:
        shutil.rmtree(self.root / name, ignore_errors=True)
        for column, array in flatten(table).items():
            np.save(self.path(f"{name}/{column}.npy"), array, allow_pickle=False)

    def adopt(self, bundle: Bundle) -> None:
        """Start from all that an existing bundle holds."""
        self.sources = list(bundle.info.sources)
        for name in bundle.info.files:
            try:
                self.path(name).hardlink_to(bundle.path(name))
            except OSError:
                shutil.copyfile(bundle.path(name), self.path(name))

    def so_far(self) -> Bundle:
        """What has been written until now, for steps that build on earlier ones."""
        files = {name: FileInfo(size=path.stat().st_size, sha256="") for name, path in self._files()}
        return Bundle(self.root, self._info("unfinished", files))

    def seal(self) -> None:
        files = {name: FileInfo(size=p.stat().st_size, sha256=sha256_of(p)) for name, p in self._files()}
        version = hashlib.sha256(self._info("", files).model_dump_json().encode()).hexdigest()[:16]
        (self.root / INFO_FILE).write_text(self._info(version, files).model_dump_json(indent=1), "utf-8")

    def _files(self) -> list[tuple[str, Path]]:
        paths = (path for path in self.root.rglob("*") if path.is_file())
        return sorted((path.relative_to(self.root).as_posix(), path) for path in paths)

    def _info(self, version: str, files: dict[str, FileInfo]) -> BundleInfo:
        return BundleInfo(
            name=self.name, version=version, assembly=self.assembly, sources=self.sources, files=files
        )


@contextmanager
def writing_bundle(out: Path, name: str, assembly: Assembly) -> Iterator[BundleWriter]:
    """`out` is untouched until the block ends well. Only a bundle or an empty folder is replaced."""
    out = out.resolve()
    _check_replaceable(out)
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{out.name}.", dir=out.parent) as staging:
        writer = BundleWriter(Path(staging, "new"), out.with_name(f".{out.name}.resume"), name, assembly)
        writer.root.mkdir()
        yield writer
        writer.seal()
        if out.exists():
            out.rename(Path(staging, "old"))
        writer.root.rename(out)
        shutil.rmtree(writer.resumable, ignore_errors=True)


def _check_replaceable(out: Path) -> None:
    if out.is_file():
        raise InputError(f"{out} is a file: a bundle needs a folder.")
    ours = {INFO_FILE, *Bundle.open(out).info.files} if (out / INFO_FILE).is_file() else set()
    for path in out.rglob("*"):
        if path.is_file() and not path.name.startswith(".") and path.relative_to(out).as_posix() not in ours:
            raise InputError(
                f"{out} holds {path.name}, which is no part of a bundle: choose an empty folder."
            )


def damaged_files(bundle: Bundle) -> list[str]:
    """Files that are missing, or differ from their checksums."""
    return [
        name
        for name, listed in bundle.info.files.items()
        if not (bundle.root / name).is_file() or sha256_of(bundle.root / name) != listed.sha256
    ]
