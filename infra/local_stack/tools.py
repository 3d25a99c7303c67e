"""What the local stack needs built, kept under build/ between runs."""

import fcntl
import hashlib
import platform
import shutil
import subprocess
import sys
import zipfile
from collections.abc import Callable
from pathlib import Path

from layers import build

ROOT = Path(__file__).parents[2]
_CACHE = ROOT / "build" / "local-stack"
_SAM_CLI = "aws-sam-cli==1.170.0"


def sam_command() -> list[str]:
    """In an environment of its own: it pins much of what phenosieve also uses."""

    def install(folder: Path) -> None:
        uv = [sys.executable, "-m", "uv", "--quiet"]
        subprocess.run([*uv, "venv", "--python", sys.executable, folder], check=True)
        subprocess.run([*uv, "pip", "install", "--python", folder, _SAM_CLI], check=True)

    return [str(_cached("sam", _SAM_CLI.encode(), install) / "bin" / "python"), "-m", "samcli"]


def dependencies_layer() -> Path:
    """A folder that holds python/ and the same as layer.zip."""

    def make(folder: Path) -> None:
        build.build_dependencies(folder, for_host=True)
        _zip(folder)

    return _cached("dependencies", build.PINS.read_bytes() + Path(build.__file__).read_bytes(), make)


def library_layer(folder: Path) -> Path:
    build.build_library(folder, for_host=True)
    _zip(folder)
    return folder


def _zip(layer: Path) -> None:
    # Not compressed: the emulator unzips it again for each worker.
    with zipfile.ZipFile(layer / "layer.zip", "w", strict_timestamps=False) as archive:
        for path in sorted((layer / "python").rglob("*")):
            archive.write(path, path.relative_to(layer))


def _cached(name: str, recipe: bytes, make: Callable[[Path], None]) -> Path:
    folder, host = _CACHE / name, f"{sys.version} {platform.platform(terse=True)} {sys.executable}"
    digest, stamp = hashlib.sha256(recipe + host.encode()).hexdigest(), _CACHE / f"{name}.built"
    _CACHE.mkdir(parents=True, exist_ok=True)
    with stamp.open("a+") as built:
        fcntl.flock(built, fcntl.LOCK_EX)
        if stamp.read_text() != digest or not folder.is_dir():
            built.truncate(0)
            shutil.rmtree(folder, ignore_errors=True)
            make(folder)
            built.write(digest)
    return folder
