"""Chooses the bundle for a run: the one named, else the one installed, else the starter."""

from functools import cache
from pathlib import Path

from phenosieve.bundle.info import INFO_FILE
from phenosieve.bundle.reader import Bundle
from phenosieve.folders import home
from phenosieve.genome import Assembly

_PREFERENCE: tuple[Assembly, ...] = ("GRCh38", "GRCh37")


def installed_path(assembly: Assembly) -> Path:
    return home() / "bundles" / assembly


def find_bundle(named: Path | None, assembly: Assembly | None) -> Bundle:
    """A named bundle is returned whatever its assembly: the split stage reports a mismatch."""
    if named is not None:
        return _opened(named)
    for candidate in (assembly,) if assembly else _PREFERENCE:
        if (installed_path(candidate) / INFO_FILE).is_file():
            return _opened(installed_path(candidate))
    from phenosieve.bundle.starter import starter_path

    return _opened(starter_path(assembly or _PREFERENCE[0]))


def _opened(root: Path) -> Bundle:
    info = root / INFO_FILE
    return _opened_once(root.resolve(), info.stat().st_mtime_ns if info.is_file() else 0)


@cache
def _opened_once(root: Path, _built: int) -> Bundle:
    return Bundle.open(root)
