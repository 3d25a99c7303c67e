"""The starter: a small bundle, compiled on first use from source files inside the package."""

import fcntl
import sys
import zlib
from functools import cache
from pathlib import Path

from phenosieve import __version__
from phenosieve.bundle.info import INFO_FILE
from phenosieve.folders import home
from phenosieve.genome import Assembly

MANIFEST = Path(__file__).with_name("manifest.toml")


def starter_path(assembly: Assembly) -> Path:
    path = home() / "starter" / f"{assembly}-{__version__}-{_recipe():08x}"
    if not (path / INFO_FILE).is_file():
        path.parent.mkdir(parents=True, exist_ok=True)
        with (path.parent / f"{assembly}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not (path / INFO_FILE).is_file():  # another process may have held the lock to build it
                _compile(assembly, path)
    return path


@cache
def _recipe() -> int:
    """A checksum of the manifest and the builder, so that a starter compiled by other code is not reused."""
    builder = sorted((MANIFEST.parent.parent / "build").rglob("*.py"))
    return zlib.crc32(b"".join(file.read_bytes() for file in (MANIFEST, *builder)))


def _compile(assembly: Assembly, path: Path) -> None:
    from phenosieve.bundle.build.builder import build_bundle
    from phenosieve.bundle.build.manifest import read_manifest

    if sys.stderr.isatty():
        print(f"Compiling the starter bundle for {assembly}; this happens once.", file=sys.stderr)
    build_bundle(read_manifest(MANIFEST, assembly, {}), path)
