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

ROOT = Path(__file__).resolve().parents[2]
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
    recipe = build.PINS.read_bytes() + Path(build.__file__).read_bytes()
    return _cached("dependencies", recipe, lambda folder: build.build_dependencies(folder, for_host=True))


def library_layer(folder: Path) -> Path:
    build.build_library(folder, for_host=True)
    return folder


def mounted(layer: Path, archive: Path) -> Path:
    """A zip that puts a built layer on the path where it lies, much as Lambda mounts one.

    Given the files themselves, the emulator would unpack thousands of them for every worker.
    """
    with zipfile.ZipFile(archive, "w") as pointer:
        pointer.writestr(
            "python/lib/python3/site-packages/layer.pth",
            f"import sys; sys.path.insert(0, {str(layer / 'python')!a})\n",
        )
    return archive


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
